// Private to the SDK: the only one of its headers that includes gRPC.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "airlane/v1/maps.grpc.pb.h"
#include "airlane/v1/obstacles.grpc.pb.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "airlane/v1/worlds.grpc.pb.h"
#include "client/sdk/client.h"
#include "engine/base/status_macros.h"

namespace airlane {

class Client::Connection {
 public:
  // A tag on queue(). The polling thread runs it, and then deletes it.
  using Completion = std::function<void()>;

  Connection(const std::string& address, const ClientOptions& options);
  ~Connection();

  v1::MapService::Stub& maps() { return maps_; }
  v1::WorldService::Stub& worlds() { return worlds_; }
  v1::ObstacleService::Stub& obstacles() { return obstacles_; }
  v1::PathService::Stub& paths() { return paths_; }
  const ClientOptions& options() const { return options_; }
  grpc::CompletionQueue& queue();

  // Sets the deadline and, for a call about a world, the header by which a
  // proxy can keep that world's calls on one server.
  void Prepare(grpc::ClientContext& context, const std::string& world) const;

  absl::Status Convert(const grpc::Status& status) const;

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(
      Stub& stub,
      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                   Response*),
      const Request& request, const std::string& world = "") const {
    grpc::ClientContext context;
    Prepare(context, world);
    Response response;
    AIRLANE_RETURN_IF_ERROR(
        Convert((stub.*method)(&context, request, &response)));
    return response;
  }

 private:
  std::string address_;
  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  v1::MapService::Stub maps_{channel_};
  v1::WorldService::Stub worlds_{channel_};
  v1::ObstacleService::Stub obstacles_{channel_};
  v1::PathService::Stub paths_{channel_};
  grpc::CompletionQueue queue_;
  std::once_flag poller_started_;
  std::jthread poller_;
};

// Protocol Buffers cannot send a string that is not UTF-8, and would fail such
// a call without saying why, so names are checked before they leave.
absl::Status CheckWorldId(const std::string& id);

inline Revision FromWire(const v1::Revision& revision) {
  return {revision.epoch(), revision.number()};
}

}  // namespace airlane
