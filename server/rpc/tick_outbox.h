#pragma once

#include <deque>

#include "airlane/v1/ticks.pb.h"
#include "engine/base/limits.h"
#include "proto/wire_ticks.h"

namespace airlane {

// The events that wait for a stream's reader, packed into messages that any
// client can take. One thread at a time.
class TickOutbox {
 public:
  bool empty() const { return messages_.empty(); }
  bool full() const { return bytes_ >= limits::kStreamOutboxBytes; }

  void Add(const TickEvent& event) {
    if (empty() || messages_.back().bytes >= kMessageBytes) {
      messages_.emplace_back();
    }
    v1::TickEvent& added = *messages_.back().message.add_events();
    ToWire(event, added);
    const size_t bytes = added.ByteSizeLong();
    messages_.back().bytes += bytes;
    bytes_ += bytes;
  }

  v1::TickResponse Take() {
    Sized oldest = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= oldest.bytes;
    return std::move(oldest.message);
  }

 private:
  static constexpr size_t kMessageBytes = limits::kMessageBytes / 16;

  struct Sized {
    v1::TickResponse message;
    size_t bytes = 0;
  };

  std::deque<Sized> messages_;
  size_t bytes_ = 0;
};

}  // namespace airlane
