#include "server/rpc_method.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/base/status_macros.h"
#include "proto/headers.h"
#include "server/log.h"

namespace airlane {
namespace {

// An overloaded server refuses thousands of calls a second.
constexpr std::chrono::seconds kLogInterval(5);

// A client cancels when its own clock passes the deadline, which can be a
// moment before this one does.
constexpr std::chrono::milliseconds kDeadlineSlack(2);

std::optional<absl::string_view> Header(const grpc::ServerContext& context,
                                        const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return std::nullopt;
  return absl::string_view(found->second.data(), found->second.size());
}

}  // namespace

absl::StatusOr<Caller> RpcMethod::Admit(
    const grpc::ServerContext& context) const {
  Caller caller;
  AIRLANE_ASSIGN_OR_RETURN(
      caller.grant, tokens_.Find(Header(context, headers::kAuthorization)));
  AIRLANE_RETURN_IF_ERROR(caller.grant->CheckRole(role_));
  AIRLANE_RETURN_IF_ERROR(caller.grant->Spend(Clock::now()));
  if (const auto text = Header(context, headers::kRevision)) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(*text, absl::MaxSplits('.', 1));
    if (!absl::SimpleAtoi(parts.first, &caller.seen.epoch) ||
        !absl::SimpleAtoi(parts.second, &caller.seen.number)) {
      return absl::InvalidArgumentError(
          "the airlane-revision header must be EPOCH.NUMBER");
    }
  }
  if (const auto text = Header(context, headers::kCallId);
      text && !absl::SimpleAtoi(*text, &caller.call_id)) {
    return absl::InvalidArgumentError(
        "the airlane-call-id header must be a number of 64 bits");
  }
  return caller;
}

grpc::Status RpcMethod::Handle(const grpc::ServerContext& context, Work work) {
  const Clock::time_point arrived = Clock::now();
  const absl::StatusOr<Caller> caller = Admit(context);
  return Conclude(context, arrived,
                  caller.ok() ? work(*caller) : caller.status());
}

grpc::Status RpcMethod::HandleIn(const grpc::ServerContext& context,
                                 const std::string& world, Work work) {
  return Handle(context, [&](const Caller& caller) {
    AIRLANE_RETURN_IF_ERROR(caller.grant->CheckWorld(world));
    return work(caller);
  });
}

grpc::Status RpcMethod::Conclude(const grpc::ServerContext& context,
                                 Clock::time_point arrived,
                                 absl::Status status) {
  if (absl::IsCancelled(status) &&
      std::chrono::system_clock::now() + kDeadlineSlack >= context.deadline()) {
    status = absl::DeadlineExceededError("the deadline passed");
  }
  const Clock::time_point now = Clock::now();
  latency_.Record(status.code(), now - arrived);

  if (absl::IsResourceExhausted(status) || absl::IsInternal(status) ||
      absl::IsDataLoss(status) || absl::IsUnauthenticated(status) ||
      absl::IsPermissionDenied(status)) {
    Clock::time_point due = next_log_;
    if (now >= due &&
        next_log_.compare_exchange_strong(due, now + kLogInterval)) {
      LogWarning(absl::StrCat(latency_.name(), " refused: ", status.message(),
                              " (from ", context.peer(), ")"));
    }
  }
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

}  // namespace airlane
