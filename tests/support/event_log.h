#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/flight/tick.h"

namespace airlane {

// The events of a stream, kept in order.
template <typename Event>
struct EventLog {
  void Append(const std::vector<Event>& more) {
    events.insert(events.end(), more.begin(), more.end());
  }

  template <typename Kind>
  std::vector<Kind> All() const {
    std::vector<Kind> found;
    for (const Event& event : events) {
      if (const auto* kind = std::get_if<Kind>(&event)) found.push_back(*kind);
    }
    return found;
  }

  // Each answer as "id:outcome", with "+" after the id of a repath.
  std::vector<std::string> Answers() const {
    std::vector<std::string> answers;
    for (const PathAnswer& answer : All<PathAnswer>()) {
      answers.push_back(
          std::to_string(answer.id) + (answer.repath ? "+:" : ":") +
          (answer.path.ok()
               ? std::string(ToString(answer.path->status))
               : absl::StatusCodeToString(answer.path.status().code())));
    }
    return answers;
  }

  std::vector<Event> events;
};

}  // namespace airlane
