#include <mutex>
#include <utility>

#include "client/bridge/backends.h"
#include "engine/base/status_macros.h"
#include "engine/search/pathfinder.h"
#include "engine/spatial/surveyor.h"
#include "engine/world/revision.h"
#include "engine/world/world.h"
#include "proto/wire_inspection.h"
#include "proto/wire_spatial.h"

namespace airlane {
namespace {

class LocalBackend final : public Backend {
 public:
  explicit LocalBackend(std::shared_ptr<const Map> map)
      : world_(std::move(map)) {}

  absl::StatusOr<v1::InspectResponse> Call(
      v1::InspectRequest request) override {
    const SnapshotPtr snapshot = world_.snapshot();
    auto response = ReplyAt<v1::InspectResponse>(snapshot->revision());
    AIRLANE_RETURN_IF_ERROR(AnswerInspection(*snapshot, request, response));
    return response;
  }

  absl::StatusOr<v1::FindPathResponse> Call(
      v1::FindPathRequest request) override {
    AIRLANE_ASSIGN_OR_RETURN(const PathRequest query,
                             FromWire(request.query()));
    const std::lock_guard lock(pathfinder_mutex_);
    AIRLANE_ASSIGN_OR_RETURN(const Path path,
                             pathfinder_.Find(*world_.snapshot(), query,
                                              [this] { return stopping(); }));
    if (path.status == PathStatus::kInvalid) {
      return absl::InvalidArgumentError(path.message);
    }
    auto response = ReplyAt<v1::FindPathResponse>(path.revision);
    ToWire(path, *response.mutable_path());
    return response;
  }

  absl::StatusOr<v1::QueryResponse> Call(v1::QueryRequest request) override {
    AIRLANE_ASSIGN_OR_RETURN(const SpatialQuery query,
                             FromWire(request.query()));
    const SnapshotPtr snapshot = world_.snapshot();
    Pathfinder pathfinder;
    const auto stop = [this] { return stopping(); };
    AIRLANE_ASSIGN_OR_RETURN(
        const SpatialAnswer answer,
        Surveyor(*snapshot, pathfinder, stop).AnswerAny(query));
    auto response = ReplyAt<v1::QueryResponse>(snapshot->revision());
    ToWire(answer, *response.mutable_answer());
    return response;
  }

  absl::StatusOr<v1::UpdateWorldResponse> Call(
      v1::UpdateWorldRequest request) override {
    AIRLANE_ASSIGN_OR_RETURN(const auto edits, FromWire(request.batch()));
    AIRLANE_ASSIGN_OR_RETURN(
        const EditResult result,
        world_.Apply(edits, 0, [this] { return stopping(); }));
    auto response = ReplyAt<v1::UpdateWorldResponse>(result.revision);
    response.mutable_rebuild()->set_chunks(result.rebuilt_chunks);
    ToWire(result.rebuild_time, *response.mutable_rebuild()->mutable_time());
    return response;
  }

 private:
  template <typename Response>
  Response ReplyAt(uint64_t revision) const {
    Response response;
    ToWire(Revision{epoch_, revision}, *response.mutable_revision());
    return response;
  }

  const uint64_t epoch_ = NewEpoch();
  World world_;

  // Its memory is reused, as a server's is, so that search times compare.
  std::mutex pathfinder_mutex_;
  Pathfinder pathfinder_;
};

}  // namespace

std::unique_ptr<Backend> MakeLocalBackend(std::shared_ptr<const Map> map) {
  return std::make_unique<LocalBackend>(std::move(map));
}

}  // namespace airlane
