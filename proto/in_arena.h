// Allocates a protobuf message in an arena.
#pragma once

#include <google/protobuf/arena.h>

#include <memory>

namespace airlane {

// Returns a message that owns its arena. Use it for batches, which hold
// thousands of small messages: the arena allocates them in a few blocks, and
// frees them all at once.
template <typename Message>
std::shared_ptr<Message> MakeInArena() {
  google::protobuf::ArenaOptions options;
  options.start_block_size = 1 << 10;
  options.max_block_size = 1 << 16;
  const auto arena = std::make_shared<google::protobuf::Arena>(options);
  return {arena, google::protobuf::Arena::CreateMessage<Message>(arena.get())};
}

}  // namespace airlane
