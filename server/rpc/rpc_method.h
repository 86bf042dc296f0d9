#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/runtime/runtime_core.h"
#include "engine/world/batch.h"
#include "engine/world/revision.h"
#include "server/access/reloaded.h"
#include "server/access/tokens.h"
#include "server/ops/metrics.h"
#include "server/worlds/map_catalog.h"

namespace airlane {

// What the services use. All of it outlives them.
struct Dependencies {
  RuntimeCore& runtime;
  MapCatalog& catalog;
  const Reloaded<Tokens>& tokens;
  Metrics& metrics;
};

// What a call's headers say.
struct Caller {
  std::shared_ptr<const Grant> grant;
  Revision
      seen{};  // The latest revision of the world that the caller has seen.
  uint64_t call_id = 0;  // The same for each retry, or else 0.
  SendOrder order{};
};

// Starts and ends every call of one RPC method alike: checks its token, times
// it, logs trouble that an operator should know of, and converts its status.
// Thread-safe.
class RpcMethod {
 public:
  using Clock = std::chrono::steady_clock;
  using Work = absl::FunctionRef<absl::Status(const Caller&)>;

  RpcMethod(const Dependencies& deps, std::string name, Role role)
      : tokens_(deps.tokens),
        role_(role),
        latency_(deps.metrics, std::move(name)) {}

  // Checks the token, its role and its rate, and reads the headers. The handler
  // must still check that the token covers the world.
  absl::StatusOr<Caller> Admit(const grpc::ServerContext& context) const;

  // What the call's token allows now, which a long call must ask again.
  absl::StatusOr<std::shared_ptr<const Grant>> FindGrant(
      const grpc::ServerContext& context) const;

  grpc::Status Conclude(const grpc::ServerContext& context,
                        Clock::time_point arrived, absl::Status status);

  // These call Admit(), `work` and Conclude(). The second also checks that the
  // token covers the world.
  grpc::Status Handle(const grpc::ServerContext& context, Work work);
  grpc::Status HandleIn(const grpc::ServerContext& context,
                        const std::string& world, Work work);

 private:
  const Reloaded<Tokens>& tokens_;
  const Role role_;
  Metrics::Method latency_;
  std::atomic<Clock::time_point> next_log_{};
};

}  // namespace airlane
