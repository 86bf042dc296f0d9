#pragma once

#include <cstdint>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "engine/flight/tick.h"

namespace airlane {

// The repaths that a stream owes, at most one for each agent: by priority, and
// then the oldest first. One thread at a time.
class RepathQueue {
 public:
  bool empty() const { return asks_.empty(); }
  PathAsk& front() { return asks_.begin()->second; }

  // The request must have an agent.
  void Push(PathAsk ask) {
    const AgentId agent = ask.agent.value_or(0);
    Erase(agent);
    const Place place{-int64_t{ask.priority}, ++pushes_};
    places_[agent] = place;
    asks_.emplace(place, std::move(ask));
  }

  void Erase(AgentId agent) {
    if (const auto place = places_.extract(agent)) asks_.erase(place.mapped());
  }

 private:
  using Place = std::pair<int64_t, uint64_t>;

  absl::btree_map<Place, PathAsk> asks_;
  absl::flat_hash_map<AgentId, Place> places_;
  uint64_t pushes_ = 0;
};

}  // namespace airlane
