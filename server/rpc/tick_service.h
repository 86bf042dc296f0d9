#pragma once

#include <memory>

#include "server/rpc/services.h"

namespace airlane {

// Serves airlane.v1.TickService. The queue's thread only notes that a stream
// has something to do. The stream then does it on a thread of the service's
// own, so a long rebuild or a slow reader holds up no other.
class TickService {
 public:
  TickService(grpc::ServerBuilder& builder, CallQueue& queue,
              const Dependencies& deps, size_t max_streams);
  ~TickService();

  // Call once the gRPC server has started.
  void Start();

  // Call when the tokens have changed. Each stream is held to the new ones.
  void CheckTokens();

  // Makes every stream answer what it has accepted, and end with UNAVAILABLE.
  void Drain();

 private:
  struct Shared;
  class Stream;

  std::unique_ptr<Shared> shared_;
};

}  // namespace airlane
