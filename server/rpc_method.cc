#include "server/rpc_method.h"

#include "absl/strings/str_cat.h"
#include "server/log.h"

namespace airlane {
namespace {

// An overloaded server refuses thousands of calls a second.
constexpr std::chrono::seconds kLogInterval(5);

// A client cancels when its own clock passes the deadline, which can be a
// moment before this one does.
constexpr std::chrono::milliseconds kDeadlineSlack(2);

}  // namespace

grpc::Status RpcMethod::Conclude(const grpc::ServerContext& context,
                                 Clock::time_point arrived,
                                 absl::Status status) {
  if (absl::IsCancelled(status) &&
      std::chrono::system_clock::now() + kDeadlineSlack >= context.deadline()) {
    status = absl::DeadlineExceededError("the deadline passed");
  }
  const Clock::time_point now = Clock::now();
  latency_.Record(status.code(), now - arrived);

  if (absl::IsResourceExhausted(status) || absl::IsInternal(status)) {
    Clock::time_point due = next_log_;
    if (now >= due &&
        next_log_.compare_exchange_strong(due, now + kLogInterval)) {
      LogWarning(absl::StrCat(latency_.name(), " refused: ", status.message()));
    }
  }
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

}  // namespace airlane
