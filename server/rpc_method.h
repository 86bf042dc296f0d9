#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include <atomic>
#include <chrono>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/metrics.h"

namespace airlane {

// Ends every call of one RPC method alike: times it, logs trouble that an
// operator should know of, and converts its status. Thread-safe.
class RpcMethod {
 public:
  using Clock = std::chrono::steady_clock;

  RpcMethod(Metrics& metrics, std::string name)
      : latency_(metrics, std::move(name)) {}

  grpc::Status Conclude(const grpc::ServerContext& context,
                        Clock::time_point arrived, absl::Status status);

  grpc::Status Handle(const grpc::ServerContext& context,
                      absl::FunctionRef<absl::Status()> work) {
    const Clock::time_point arrived = Clock::now();
    return Conclude(context, arrived, work());
  }

 private:
  Metrics::Method latency_;
  std::atomic<Clock::time_point> next_log_{};
};

}  // namespace airlane
