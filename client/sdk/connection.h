// Private to the SDK, whose public headers do not include gRPC.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "airlane/v1/bakes.grpc.pb.h"
#include "airlane/v1/inspection.grpc.pb.h"
#include "airlane/v1/maps.grpc.pb.h"
#include "airlane/v1/obstacles.grpc.pb.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "airlane/v1/spatial.grpc.pb.h"
#include "airlane/v1/ticks.grpc.pb.h"
#include "airlane/v1/worlds.grpc.pb.h"
#include "client/sdk/client.h"
#include "engine/base/status_macros.h"

namespace airlane {

// An id goes into a header, so it is checked before it leaves.
absl::Status CheckWorldId(const std::string& id);

MapInfo MapInfoOf(const v1::Map& map);

class Connection {
 public:
  // A tag on queue(). The polling thread runs it, and then deletes it.
  using Completion = std::function<void(bool ok)>;

  Connection(const std::string& address, const ClientOptions& options);
  ~Connection();

  v1::MapService::Stub& maps() { return maps_; }
  v1::BakeService::Stub& bakes() { return bakes_; }
  v1::WorldService::Stub& worlds() { return worlds_; }
  v1::ObstacleService::Stub& obstacles() { return obstacles_; }
  v1::PathService::Stub& paths() { return paths_; }
  v1::SpatialService::Stub& spatial() { return spatial_; }
  v1::InspectionService::Stub& inspection() { return inspection_; }
  v1::TickService::Stub& ticks() { return ticks_; }
  const std::string& address() const { return address_; }
  const ClientOptions& options() const { return options_; }
  grpc::CompletionQueue& queue();

  // Sets the header by which a proxy can keep a world's calls on one server.
  static void Label(grpc::ClientContext& context, const std::string& world);

  // Also sets the deadline. A call about no world gets no header.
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

  // For a request that has a field `world`.
  template <typename Stub, typename Method, typename Request>
  auto CallIn(const std::string& world, Stub& stub, Method method,
              Request& request) const -> decltype(Call(stub, method, request)) {
    AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
    request.set_world(world);
    return Call(stub, method, request, world);
  }

  // The same, but it returns at once. `done` gets a StatusOr of the response,
  // on the polling thread.
  template <typename Stub, typename Request, typename Response, typename Done>
  void StartIn(const std::string& world, Stub& stub,
               std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (
                   Stub::*method)(grpc::ClientContext*, const Request&,
                                  grpc::CompletionQueue*),
               Request request, Done done) {
    struct Pending {
      grpc::ClientContext context;
      std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> reader;
      Response response;
      grpc::Status status;
    };
    // A bad id goes out empty, so that its refusal arrives like any other
    // reply.
    const absl::Status id_status = CheckWorldId(world);
    request.set_world(id_status.ok() ? world : "");
    const auto call = std::make_shared<Pending>();
    Prepare(call->context, request.world());
    call->reader = (stub.*method)(&call->context, request, &queue());
    call->reader->Finish(
        &call->response, &call->status,
        new Completion(
            [this, call, id_status, callback = std::move(done)](bool /*ok*/) {
              const absl::Status status =
                  id_status.ok() ? Convert(call->status) : id_status;
              callback(status.ok()
                           ? absl::StatusOr<Response>(std::move(call->response))
                           : status);
            }));
  }

 private:
  std::string address_;
  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  v1::MapService::Stub maps_{channel_};
  v1::BakeService::Stub bakes_{channel_};
  v1::WorldService::Stub worlds_{channel_};
  v1::ObstacleService::Stub obstacles_{channel_};
  v1::PathService::Stub paths_{channel_};
  v1::SpatialService::Stub spatial_{channel_};
  v1::InspectionService::Stub inspection_{channel_};
  v1::TickService::Stub ticks_{channel_};
  grpc::CompletionQueue queue_;
  std::once_flag poller_started_;
  std::jthread poller_;
};

}  // namespace airlane
