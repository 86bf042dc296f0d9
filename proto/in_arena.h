#pragma once

#include <google/protobuf/arena.h>

#include <memory>

namespace airlane {

// For a batch, which is thousands of small messages. An arena of its own makes
// them in a few blocks, and frees them all at once.
template <typename Message>
std::shared_ptr<Message> MakeInArena() {
  google::protobuf::ArenaOptions options;
  options.start_block_size = 1 << 10;
  options.max_block_size = 1 << 16;
  const auto arena = std::make_shared<google::protobuf::Arena>(options);
  return {arena, google::protobuf::Arena::CreateMessage<Message>(arena.get())};
}

}  // namespace airlane
