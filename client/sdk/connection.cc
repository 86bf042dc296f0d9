#include "client/sdk/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "engine/base/name.h"

namespace airlane {
namespace {

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address) {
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
  return grpc::CreateCustomChannel(address,
                                   CheckServerAddress(address).ok()
                                       ? grpc::InsecureChannelCredentials()
                                       : nullptr,
                                   arguments);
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

Client::Client(const std::string& address, const ClientOptions& options)
    : connection_(std::make_unique<Connection>(address, options)) {}

Client::~Client() = default;

const std::string& Client::address() const { return connection_->address(); }
const ClientOptions& Client::options() const { return connection_->options(); }

Connection::Connection(const std::string& address, const ClientOptions& options)
    : address_(address), options_(options), channel_(OpenChannel(address)) {}

Connection::~Connection() { queue_.Shutdown(); }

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

void Connection::Prepare(grpc::ClientContext& context,
                         const std::string& world) const {
  context.set_deadline(std::chrono::system_clock::now() + options_.timeout);
  if (!world.empty()) Label(context, world);
}

void Connection::Label(grpc::ClientContext& context, const std::string& world) {
  context.AddMetadata("airlane-world", world);
}

absl::Status Connection::Convert(const grpc::Status& status) const {
  if (!status.ok()) AIRLANE_RETURN_IF_ERROR(CheckServerAddress(address_));
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  if (code == absl::StatusCode::kUnavailable) {
    return {code, absl::StrCat("cannot reach the server at ", address_, ": ",
                               status.error_message())};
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
