#include "client/sdk/grpc/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "client/sdk/grpc/loopback.h"
#include "engine/base/name.h"

namespace airlane {
namespace {

using std::chrono::milliseconds;
using std::chrono::system_clock;

constexpr milliseconds kLeastBackoff(20);
constexpr milliseconds kMostBackoff(500);
constexpr size_t kMostWorldsSeen = 100'000;

uint64_t Random() {
  thread_local std::mt19937_64 random = [] {
    std::random_device entropy;
    std::seed_seq seed{entropy(), entropy(), entropy(), entropy()};
    return std::mt19937_64(seed);
  }();
  return random();
}

// gRPC would end the process for some of these.
absl::Status CheckOptions(const std::string& address,
                          const ClientOptions& options) {
  AIRLANE_RETURN_IF_ERROR(CheckServerAddress(address));
  if (!std::all_of(options.token.begin(), options.token.end(),
                   absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "a token has only visible ASCII characters, and no spaces");
  }
  if (!options.token.empty() && !options.tls && !options.behind_tls_proxy &&
      !IsLoopbackTarget(address)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the token would cross the network to ", address,
        " in the clear; use TLS, or say that a proxy provides it with "
        "--behind-tls-proxy or ClientOptions::behind_tls_proxy"));
  }
  const TlsOptions tls = options.tls.value_or(TlsOptions());
  if (tls.certificate.empty() != tls.key.empty()) {
    return absl::InvalidArgumentError(
        "a client certificate and its key must be given together");
  }
  for (const auto& [name, pem] : {std::pair("authority", &tls.authority),
                                  {"certificate", &tls.certificate},
                                  {"key", &tls.key}}) {
    if (pem->empty() || absl::StrContains(*pem, "-----BEGIN ")) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the TLS ", name, " is not PEM text"));
  }
  return absl::OkStatus();
}

// A proxy resets the calls of a server that it has lost, or ends them with no
// status.
bool IsTransient(const grpc::Status& status) {
  return status.error_code() == grpc::UNAVAILABLE ||
         status.error_code() == grpc::CANCELLED ||
         status.error_code() == grpc::UNKNOWN ||
         absl::StrContains(status.error_message(), "RST_STREAM");
}

// gRPC's words for these do not mention TLS.
const char* TlsHint(const std::string& message, const ClientOptions& options) {
  if (options.tls && absl::StrContains(message, "empty address list")) {
    return " (is the TLS key that of the certificate?)";
  }
  if (!absl::StrContains(message, "Socket closed")) return "";
  return options.tls ? " (does it want another client certificate?)"
                     : " (does it want TLS?)";
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address,
                                           const ClientOptions& options,
                                           bool is_sound) {
  // Debian builds Abseil with its debugging of lock order left on. That slows
  // every lock that gRPC takes, and ends the process on a mere suspicion.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  // Channels with equal arguments would otherwise share one connection.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A proxy set for the web is not meant for this.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Despite its name, this bounds one attempt to connect.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 3'000);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  // With no credentials, a channel fails its calls and dials nothing.
  std::shared_ptr<grpc::ChannelCredentials> credentials;
  if (is_sound && options.tls) {
    const TlsOptions& tls = *options.tls;
    if (!tls.server_name.empty()) {
      arguments.SetSslTargetNameOverride(tls.server_name);
    }
    credentials =
        grpc::SslCredentials({tls.authority, tls.key, tls.certificate});
  } else if (is_sound) {
    credentials = grpc::InsecureChannelCredentials();
  }
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

}  // namespace

absl::Status CheckServerAddress(absl::string_view address) {
  const size_t colon = address.rfind(':');
  double port = 1;  // Anything but a number is left for gRPC to judge.
  const bool numeric = colon != absl::string_view::npos &&
                       absl::SimpleAtod(address.substr(colon + 1), &port);
  if (!address.empty() && (!numeric || (port >= 1 && port <= 65535))) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("expected HOST:PORT with a port from 1 to 65535, but got \"",
                   address, "\""));
}

Connection::Connection(const std::string& address, const ClientOptions& options)
    : address_(address),
      options_(options),
      options_status_(CheckOptions(address, options)),
      channel_(OpenChannel(address, options, options_status_.ok())) {}

Connection::Connection(const Connection* other)
    : address_(other->address_),
      options_(other->options_),
      options_status_(other->options_status_),
      channel_(other->channel_) {}

Connection::~Connection() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  none_pending_.wait(lock, [this] { return pending_ == 0; });
  queue_.Shutdown();
}

void Connection::CountPending(int change) {
  const std::lock_guard lock(mutex_);
  pending_ += change;
  if (pending_ == 0) none_pending_.notify_all();
}

grpc::CompletionQueue& Connection::queue() {
  std::call_once(poller_started_, [this] {
    poller_ = std::jthread([this] {
      void* tag = nullptr;
      for (bool ok = false; queue_.Next(&tag, &ok);) {
        const std::unique_ptr<Completion> completion(
            static_cast<Completion*>(tag));
        (*completion)(ok);
      }
    });
  });
  return queue_;
}

Attempts Connection::Begin(const std::string& world, bool may_repeat) const {
  // A thread's updates block, so their order is that of its calls.
  thread_local SendOrder order{Random() | 1, 0};
  ++order.sequence;
  const system_clock::time_point now = system_clock::now();
  return {
      world, now + options_.timeout,
      may_repeat ? now + std::min(options_.timeout, options_.retry_time) : now,
      Random() | 1, order};
}

void Connection::Prepare(grpc::ClientContext& context,
                         const Attempts& attempts) {
  context.set_deadline(attempts.deadline);
  context.AddMetadata(headers::kCallId, std::to_string(attempts.id));
  Label(context, attempts.world, LastSeen(attempts.world), attempts.order);
}

void Connection::PrepareTransfer(grpc::ClientContext& context,
                                 const std::string& world) {
  context.set_deadline(system_clock::now() + options_.upload_timeout);
  Label(context, world, LastSeen(world));
}

void Connection::Label(grpc::ClientContext& context, const std::string& world,
                       const Revision& seen, const SendOrder& order) {
  // gRPC reconnects only while some thread polls, and calls that fail at once
  // do not.
  if (channel_->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE) queue();
  if (!options_.token.empty() && options_status_.ok()) {
    context.AddMetadata(headers::kAuthorization, "Bearer " + options_.token);
  }
  if (world.empty()) return;
  context.AddMetadata(headers::kWorld, world);
  if (seen.epoch != 0) {
    context.AddMetadata(headers::kRevision,
                        absl::StrCat(seen.epoch, ".", seen.number));
  }
  if (seen.term != 0) {
    context.AddMetadata(headers::kTerm, absl::StrCat(seen.term));
  }
  if (order.sender != 0) {
    context.AddMetadata(headers::kSender,
                        absl::StrCat(order.sender, ".", order.sequence));
  }
}

Revision Connection::LastSeen(const std::string& world) {
  const std::lock_guard lock(mutex_);
  const auto seen = seen_.find(world);
  return seen == seen_.end() ? Revision() : seen->second;
}

void Connection::See(const std::string& world, const Revision& revision) {
  if (revision.epoch == 0) return;
  const std::lock_guard lock(mutex_);
  if (seen_.size() >= kMostWorldsSeen && !seen_.contains(world)) {
    seen_.erase(seen_.begin());
  }
  Revision& seen = seen_[world];
  if (seen.epoch != revision.epoch || seen.number < revision.number) {
    seen = revision;
  }
}

std::optional<system_clock::time_point> Connection::NextAttempt(
    Attempts& attempts, const grpc::Status& status) {
  const std::lock_guard lock(mutex_);
  // So that a wrong address fails at once.
  has_reached_server_ = has_reached_server_ || !IsTransient(status) ||
                        channel_->GetState(false) == GRPC_CHANNEL_READY;
  if (!IsTransient(status) || !has_reached_server_ || is_closing_) {
    return std::nullopt;
  }
  attempts.backoff =
      std::clamp(2 * attempts.backoff, kLeastBackoff, kMostBackoff);
  const auto jitter =
      attempts.backoff * static_cast<int>(Random() % 512) / 1024;
  const auto again = system_clock::now() + attempts.backoff - jitter;
  return again < attempts.last_retry ? std::optional(again) : std::nullopt;
}

absl::Status Connection::Convert(const grpc::Status& status) const {
  if (!status.ok()) AIRLANE_RETURN_IF_ERROR(options_status_);
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  // With a sound connection, it is the server that says so.
  if (code == absl::StatusCode::kUnavailable &&
      channel_->GetState(false) != GRPC_CHANNEL_READY) {
    return {code,
            absl::StrCat("cannot reach the server at ", address_, ": ",
                         status.error_message(),
                         has_reached_server_
                             ? ""
                             : TlsHint(status.error_message(), options_))};
  }
  if (code == absl::StatusCode::kDeadlineExceeded) {
    return {code, absl::StrCat("the server at ", address_,
                               " did not answer in time")};
  }
  return {code, status.error_message()};
}

absl::Status CheckWorldId(const std::string& id) {
  return CheckName("world id", id);
}

}  // namespace airlane
