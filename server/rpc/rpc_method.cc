#include "server/rpc/rpc_method.h"

#include <algorithm>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/base/status_macros.h"
#include "proto/headers.h"
#include "server/ops/log.h"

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

// Reads a header of whole numbers with dots between them, if it is there.
absl::Status ReadNumbers(const grpc::ServerContext& context, const char* name,
                         absl::string_view form,
                         std::initializer_list<uint64_t*> numbers) {
  const std::optional<absl::string_view> text = Header(context, name);
  if (!text) return absl::OkStatus();
  const std::vector<absl::string_view> parts = absl::StrSplit(*text, '.');
  if (std::equal(parts.begin(), parts.end(), numbers.begin(), numbers.end(),
                 absl::SimpleAtoi<uint64_t>)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the ", name, " header must be ", form));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Grant>> RpcMethod::FindGrant(
    const grpc::ServerContext& context) const {
  const std::shared_ptr<const Tokens> tokens = tokens_.Get();
  AIRLANE_ASSIGN_OR_RETURN(
      const Grant* grant,
      tokens->Find(Header(context, headers::kAuthorization)));
  AIRLANE_RETURN_IF_ERROR(grant->CheckRole(role_));
  return std::shared_ptr<const Grant>(tokens, grant);
}

absl::StatusOr<Caller> RpcMethod::Admit(
    const grpc::ServerContext& context) const {
  constexpr absl::string_view kNumber = "a number of 64 bits";
  Caller caller;
  AIRLANE_ASSIGN_OR_RETURN(caller.grant, FindGrant(context));
  AIRLANE_RETURN_IF_ERROR(caller.grant->Spend(Clock::now()));
  AIRLANE_RETURN_IF_ERROR(
      ReadNumbers(context, headers::kRevision, "EPOCH.NUMBER",
                  {&caller.seen.epoch, &caller.seen.number}));
  AIRLANE_RETURN_IF_ERROR(
      ReadNumbers(context, headers::kTerm, kNumber, {&caller.seen.term}));
  AIRLANE_RETURN_IF_ERROR(
      ReadNumbers(context, headers::kCallId, kNumber, {&caller.call_id}));
  AIRLANE_RETURN_IF_ERROR(
      ReadNumbers(context, headers::kSender, "SENDER.SEQUENCE",
                  {&caller.order.sender, &caller.order.sequence}));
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
      Log(Severity::kWarning,
          absl::StrCat(latency_.name(), " refused: ", status.message(),
                       " (from ", context.peer(), ")"));
    }
  }
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

}  // namespace airlane
