#include <algorithm>

#include "airlane/v1/obstacles.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"
#include "server/describe.h"
#include "server/rpc_method.h"
#include "server/services.h"

namespace airlane {
namespace {

// `write` adds an item to the response, and returns the bytes that it takes.
template <typename Item, typename Request, typename Response, typename Write>
void FillPage(const NameTable<Item>& table, const Request& request,
              Response& response, Write write) {
  size_t room =
      request.page_size() == 0
          ? limits::kItemsPerPage
          : std::min<size_t>(request.page_size(), limits::kItemsPerPage);
  size_t bytes = 0;
  // A token is the name at which its page starts.
  for (const Item* item : table.SortedByName()) {
    if (item->name < request.page_token()) continue;
    if (room-- == 0 || bytes > limits::kMessageBytes / 4) {
      response.set_next_page_token(item->name);
      return;
    }
    bytes += write(*item);
  }
}

template <typename Item, typename Message>
size_t Written(const Item& item, Message* out) {
  ToWire(item, *out);
  return out->ByteSizeLong();
}

template <typename Response>
void Report(const LiveWorld& world, const EditResult& result,
            Response& response) {
  Stamp(world, result.revision, *response.mutable_revision());
  response.mutable_rebuild()->set_chunks(result.rebuilt_chunks);
  ToWire(result.rebuild_time, *response.mutable_rebuild()->mutable_time());
}

class ObstacleService final : public v1::ObstacleService::Service {
 public:
  ObstacleService(Registry& registry, const Reception& reception)
      : registry_(registry),
        add_(reception, "AddObstacle", Role::kUpdate),
        move_(reception, "MoveObstacle", Role::kUpdate),
        remove_(reception, "RemoveObstacle", Role::kUpdate),
        update_(reception, "UpdateWorld", Role::kUpdate),
        list_obstacles_(reception, "ListObstacles", Role::kQuery),
        list_bodies_(reception, "ListBodies", Role::kQuery),
        list_shapes_(reception, "ListShapes", Role::kQuery),
        add_zone_(reception, "AddZone", Role::kUpdate),
        move_zone_(reception, "MoveZone", Role::kUpdate),
        remove_zone_(reception, "RemoveZone", Role::kUpdate),
        list_zones_(reception, "ListZones", Role::kQuery) {}

  grpc::Status AddObstacle(grpc::ServerContext* context,
                           const v1::AddObstacleRequest* request,
                           v1::AddObstacleResponse* response) override {
    return add_.HandleIn(*context, request->world(), [&](const Caller& caller) {
      return Apply(*context, caller, request->world(),
                   FromWire(request->obstacle()), *response);
    });
  }

  grpc::Status MoveObstacle(grpc::ServerContext* context,
                            const v1::MoveObstacleRequest* request,
                            v1::MoveObstacleResponse* response) override {
    return move_.HandleIn(*context, request->world(),
                          [&](const Caller& caller) {
                            return Apply(*context, caller, request->world(),
                                         FromWire(*request), *response);
                          });
  }

  grpc::Status RemoveObstacle(grpc::ServerContext* context,
                              const v1::RemoveObstacleRequest* request,
                              v1::RemoveObstacleResponse* response) override {
    return remove_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return Apply(*context, caller, request->world(),
                       airlane::RemoveObstacle{request->name()}, *response);
        });
  }

  grpc::Status AddZone(grpc::ServerContext* context,
                       const v1::AddZoneRequest* request,
                       v1::AddZoneResponse* response) override {
    return add_zone_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return Apply(*context, caller, request->world(),
                       FromWire(request->zone()), *response);
        });
  }

  grpc::Status MoveZone(grpc::ServerContext* context,
                        const v1::MoveZoneRequest* request,
                        v1::MoveZoneResponse* response) override {
    return move_zone_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return Apply(*context, caller, request->world(), FromWire(*request),
                       *response);
        });
  }

  grpc::Status RemoveZone(grpc::ServerContext* context,
                          const v1::RemoveZoneRequest* request,
                          v1::RemoveZoneResponse* response) override {
    return remove_zone_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return Apply(*context, caller, request->world(),
                       airlane::RemoveZone{request->name()}, *response);
        });
  }

  grpc::Status UpdateWorld(grpc::ServerContext* context,
                           const v1::UpdateWorldRequest* request,
                           v1::UpdateWorldResponse* response) override {
    return update_.HandleIn(
        *context, request->world(), [&](const Caller& caller) -> absl::Status {
          AIRLANE_ASSIGN_OR_RETURN(const auto world,
                                   Use(request->world(), caller));
          AIRLANE_ASSIGN_OR_RETURN(const auto edits,
                                   FromWire(request->batch()));
          AIRLANE_ASSIGN_OR_RETURN(
              const EditResult result,
              world->Apply(
                  {.edits = edits,
                   .key = request->batch().id() == 0 ? caller.call_id
                                                     : KeyOf(request->batch()),
                   .order = caller.order},
                  [&] { return context->IsCancelled(); }));
          Report(*world, result, *response);
          response->set_repeated(result.repeated);
          return absl::OkStatus();
        });
  }

  grpc::Status ListObstacles(grpc::ServerContext* context,
                             const v1::ListObstaclesRequest* request,
                             v1::ListObstaclesResponse* response) override {
    return list_obstacles_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          const Instant now = Instant::clock::now();
          return List(caller, &Contents::obstacles, *request, *response,
                      [&](const Obstacle& obstacle) {
                        return Written(obstacle.AsEdit(now),
                                       response->add_obstacles());
                      });
        });
  }

  grpc::Status ListBodies(grpc::ServerContext* context,
                          const v1::ListBodiesRequest* request,
                          v1::ListBodiesResponse* response) override {
    return list_bodies_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return List(caller, &Contents::bodies, *request, *response,
                      [&](const Body& body) {
                        return Written(body.AsEdit(), response->add_bodies());
                      });
        });
  }

  grpc::Status ListShapes(grpc::ServerContext* context,
                          const v1::ListShapesRequest* request,
                          v1::ListShapesResponse* response) override {
    return list_shapes_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return List(caller, &Contents::shapes, *request, *response,
                      [&](const NamedShape& shape) {
                        return Written(
                            RegisterShape{shape.name, shape.form->shape()},
                            response->add_shapes());
                      });
        });
  }

  grpc::Status ListZones(grpc::ServerContext* context,
                         const v1::ListZonesRequest* request,
                         v1::ListZonesResponse* response) override {
    return list_zones_.HandleIn(
        *context, request->world(), [&](const Caller& caller) {
          return List(caller, &Contents::zones, *request, *response,
                      [&](const Zone& zone) {
                        return Written(zone.AsEdit(), response->add_zones());
                      });
        });
  }

 private:
  absl::StatusOr<LiveWorldPtr> Use(const std::string& id,
                                   const Caller& caller) {
    AIRLANE_ASSIGN_OR_RETURN(LiveWorldPtr world,
                             registry_.FetchWorld(id, caller.seen));
    world->RenewLease();
    return world;
  }

  template <typename Response>
  absl::Status Apply(const grpc::ServerContext& context, const Caller& caller,
                     const std::string& id, const absl::StatusOr<Edit>& edit,
                     Response& response) {
    AIRLANE_RETURN_IF_ERROR(edit.status());
    AIRLANE_ASSIGN_OR_RETURN(const auto world, Use(id, caller));
    AIRLANE_ASSIGN_OR_RETURN(
        const EditResult result,
        world->Apply({std::span(&*edit, 1), EditBatch::Mode::kStrict,
                      caller.call_id, caller.order},
                     [&] { return context.IsCancelled(); }));
    Report(*world, result, response);
    return absl::OkStatus();
  }

  template <typename Table, typename Request, typename Response, typename Write>
  absl::Status List(const Caller& caller, Table Contents::*table,
                    const Request& request, Response& response, Write write) {
    AIRLANE_ASSIGN_OR_RETURN(const auto world, Use(request.world(), caller));
    const SnapshotPtr snapshot = world->snapshot();
    Stamp(*world, snapshot->revision(), *response.mutable_revision());
    FillPage(snapshot->contents().*table, request, response, write);
    return absl::OkStatus();
  }

  Registry& registry_;

  RpcMethod add_;
  RpcMethod move_;
  RpcMethod remove_;
  RpcMethod update_;
  RpcMethod list_obstacles_;
  RpcMethod list_bodies_;
  RpcMethod list_shapes_;
  RpcMethod add_zone_;
  RpcMethod move_zone_;
  RpcMethod remove_zone_;
  RpcMethod list_zones_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeObstacleService(Registry& registry,
                                                   const Reception& reception) {
  return std::make_unique<ObstacleService>(registry, reception);
}

}  // namespace airlane
