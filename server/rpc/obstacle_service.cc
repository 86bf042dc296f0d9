#include <algorithm>

#include "airlane/v1/obstacles.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "proto/wire_edits.h"
#include "proto/wire_maps.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

AddObstacle EditOf(const Obstacle& obstacle) {
  return obstacle.AsEdit(Instant::clock::now());
}
RegisterShape EditOf(const NamedShape& shape) {
  return {shape.name, shape.form->shape()};
}
auto EditOf(const auto& body_or_zone) { return body_or_zone.AsEdit(); }

// An alteration, under a name that sorts it after those of earlier kinds.
struct ListedEdit {
  const Edit& AsEdit() const { return edit; }

  std::string name;
  Edit edit;
};

NameTable<ListedEdit> ListedAlterations(const Contents& contents) {
  NameTable<ListedEdit> table;
  for (const Edit& edit : Alterations::Of(contents).ToEdits()) {
    std::string name = absl::StrCat(edit.index(), "/");
    std::visit(
        [&](const auto& kind) {
          if constexpr (requires { kind.name; }) name += kind.name;
        },
        edit);
    table.Put({std::move(name), edit});
  }
  return table;
}

// Returns the token of the next page, which is the name at which that starts.
template <typename Item, typename Request, typename Page>
std::string FillPage(const NameTable<Item>& table, const Request& request,
                     Page& page) {
  size_t room =
      request.page_size() == 0
          ? limits::kItemsPerPage
          : std::min<size_t>(request.page_size(), limits::kItemsPerPage);
  size_t bytes = 0;
  for (const Item* item : table.SortedByName()) {
    if (item->name < request.page_token()) continue;
    if (room-- == 0 || bytes > limits::kMessageBytes / 4) return item->name;
    auto& message = *page.Add();
    ToWire(EditOf(*item), message);
    bytes += message.ByteSizeLong();
  }
  return "";
}

template <typename Response>
void Report(const LiveWorld& world, const EditResult& result,
            Response& response) {
  ToWire(world.RevisionAt(result.revision), *response.mutable_revision());
  ToWire(result, *response.mutable_rebuild());
}

class ObstacleService final : public v1::ObstacleService::Service {
 public:
  explicit ObstacleService(const Dependencies& deps) : deps_(deps) {}

  grpc::Status AddObstacle(grpc::ServerContext* context,
                           const v1::AddObstacleRequest* request,
                           v1::AddObstacleResponse* response) override {
    return ApplyOne(add_, *context, request->world(),
                    TryFromWire(request->obstacle()), *response);
  }

  grpc::Status MoveObstacle(grpc::ServerContext* context,
                            const v1::MoveObstacleRequest* request,
                            v1::MoveObstacleResponse* response) override {
    return ApplyOne(move_, *context, request->world(), TryFromWire(*request),
                    *response);
  }

  grpc::Status RemoveObstacle(grpc::ServerContext* context,
                              const v1::RemoveObstacleRequest* request,
                              v1::RemoveObstacleResponse* response) override {
    return ApplyOne(remove_, *context, request->world(),
                    airlane::RemoveObstacle{request->name()}, *response);
  }

  grpc::Status AddZone(grpc::ServerContext* context,
                       const v1::AddZoneRequest* request,
                       v1::AddZoneResponse* response) override {
    return ApplyOne(add_zone_, *context, request->world(),
                    TryFromWire(request->zone()), *response);
  }

  grpc::Status MoveZone(grpc::ServerContext* context,
                        const v1::MoveZoneRequest* request,
                        v1::MoveZoneResponse* response) override {
    return ApplyOne(move_zone_, *context, request->world(),
                    TryFromWire(*request), *response);
  }

  grpc::Status RemoveZone(grpc::ServerContext* context,
                          const v1::RemoveZoneRequest* request,
                          v1::RemoveZoneResponse* response) override {
    return ApplyOne(remove_zone_, *context, request->world(),
                    airlane::RemoveZone{request->name()}, *response);
  }

  grpc::Status UpdateWorld(grpc::ServerContext* context,
                           const v1::UpdateWorldRequest* request,
                           v1::UpdateWorldResponse* response) override {
    return update_.HandleIn(
        *context, request->world(), [&](const Caller& caller) -> absl::Status {
          AIRLANE_ASSIGN_OR_RETURN(
              const auto world,
              registry_.UseWorld(request->world(), caller.seen));
          AIRLANE_ASSIGN_OR_RETURN(const auto edits,
                                   TryFromWire(request->batch()));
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
    return List(list_obstacles_, *context, &Contents::obstacles, *request,
                *response, *response->mutable_obstacles());
  }

  grpc::Status ListBodies(grpc::ServerContext* context,
                          const v1::ListBodiesRequest* request,
                          v1::ListBodiesResponse* response) override {
    return List(list_bodies_, *context, &Contents::bodies, *request, *response,
                *response->mutable_bodies());
  }

  grpc::Status ListShapes(grpc::ServerContext* context,
                          const v1::ListShapesRequest* request,
                          v1::ListShapesResponse* response) override {
    return List(list_shapes_, *context, &Contents::shapes, *request, *response,
                *response->mutable_shapes());
  }

  grpc::Status ListZones(grpc::ServerContext* context,
                         const v1::ListZonesRequest* request,
                         v1::ListZonesResponse* response) override {
    return List(list_zones_, *context, &Contents::zones, *request, *response,
                *response->mutable_zones());
  }

  grpc::Status ListAlterations(grpc::ServerContext* context,
                               const v1::ListAlterationsRequest* request,
                               v1::ListAlterationsResponse* response) override {
    return List(list_alterations_, *context, ListedAlterations, *request,
                *response, *response->mutable_updates());
  }

 private:
  template <typename Response>
  grpc::Status ApplyOne(RpcMethod& method, const grpc::ServerContext& context,
                        const std::string& id, const absl::StatusOr<Edit>& edit,
                        Response& response) {
    return method.HandleIn(context, id, [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(edit.status());
      AIRLANE_ASSIGN_OR_RETURN(const auto world,
                               registry_.UseWorld(id, caller.seen));
      AIRLANE_ASSIGN_OR_RETURN(
          const EditResult result,
          world->Apply({std::span(&*edit, 1), EditBatch::Mode::kStrict,
                        caller.call_id, caller.order},
                       [&] { return context.IsCancelled(); }));
      Report(*world, result, response);
      return absl::OkStatus();
    });
  }

  template <typename Table, typename Request, typename Response, typename Page>
  grpc::Status List(RpcMethod& method, const grpc::ServerContext& context,
                    Table table, const Request& request, Response& response,
                    Page& page) {
    return method.HandleIn(context, request.world(), [&](const Caller& caller) {
      AIRLANE_ASSIGN_OR_RETURN(
          const auto world, registry_.UseWorld(request.world(), caller.seen));
      const SnapshotPtr snapshot = world->snapshot();
      ToWire(world->RevisionAt(snapshot->revision()),
             *response.mutable_revision());
      response.set_next_page_token(
          FillPage(std::invoke(table, snapshot->contents()), request, page));
      return absl::OkStatus();
    });
  }

  const Dependencies deps_;
  Registry& registry_ = deps_.runtime.registry();

  RpcMethod add_{deps_, "AddObstacle", Role::kUpdate};
  RpcMethod move_{deps_, "MoveObstacle", Role::kUpdate};
  RpcMethod remove_{deps_, "RemoveObstacle", Role::kUpdate};
  RpcMethod update_{deps_, "UpdateWorld", Role::kUpdate};
  RpcMethod list_obstacles_{deps_, "ListObstacles", Role::kQuery};
  RpcMethod list_bodies_{deps_, "ListBodies", Role::kQuery};
  RpcMethod list_shapes_{deps_, "ListShapes", Role::kQuery};
  RpcMethod add_zone_{deps_, "AddZone", Role::kUpdate};
  RpcMethod move_zone_{deps_, "MoveZone", Role::kUpdate};
  RpcMethod remove_zone_{deps_, "RemoveZone", Role::kUpdate};
  RpcMethod list_zones_{deps_, "ListZones", Role::kQuery};
  RpcMethod list_alterations_{deps_, "ListAlterations", Role::kQuery};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeObstacleService(const Dependencies& deps) {
  return std::make_unique<ObstacleService>(deps);
}

}  // namespace airlane
