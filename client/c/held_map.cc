#include "client/c/held_map.h"

#include "engine/format/container.h"
#include "engine/runtime/runtime_core.h"

namespace airlane::c_api {

HeldMap::HeldMap(std::shared_ptr<const Map> map, std::string file,
                 std::string warnings, std::filesystem::path path)
    : map_(std::move(map)),
      file_(std::move(file)),
      hash_(ContentHash(file_)),
      warnings_(std::move(warnings)),
      path_(std::move(path)) {
  for (const Layer& layer : map_->layers()) radii_.push_back(layer.radius());
  info_ = {ToC(map_->grid().bounds()),
           map_->grid().voxel_size(),
           radii_.data(),
           radii_.size(),
           warnings_.c_str(),
           file_.data(),
           file_.size()};
}

absl::StatusOr<std::shared_ptr<Runtime>> HeldMap::ShareRuntime(int workers) {
  if (workers < 0 || workers > limits::kThreads) {
    return absl::InvalidArgumentError(absl::StrCat(
        "workers must be from 0 to ", limits::kThreads, ", but is ", workers));
  }
  const std::lock_guard lock(mutex_);
  if (std::shared_ptr<Runtime> runtime = runtime_.lock()) return runtime;
  auto runtime = std::make_shared<Runtime>(
      RuntimeOptions{.workers = workers > 0 ? workers : UsableCores()});
  MapStore& maps = runtime->core().maps();
  AIRLANE_ASSIGN_OR_RETURN(const MapInfo info,
                           maps.Put(kName, file_, NeverInterrupt, map_));
  maps.AddTiles(path_, info.tiles);
  runtime_ = runtime;
  return runtime;
}

}  // namespace airlane::c_api
