#include "engine/world/obstacle.h"

#include <algorithm>

namespace airlane {
namespace {

Shape ShapeOf(const std::string& shape_name, const Solid& solid) {
  return shape_name.empty() ? solid.shape() : ShapeName{shape_name};
}

}  // namespace

bool Obstacle::InForce(const Ignore& ignore) const {
  return enabled &&
         std::find(ignore.names.begin(), ignore.names.end(), name) ==
             ignore.names.end() &&
         std::find_first_of(tags.begin(), tags.end(), ignore.tags.begin(),
                            ignore.tags.end()) == tags.end();
}

AddObstacle Obstacle::AsEdit(Instant now) const {
  AddObstacle edit{name, ShapeOf(shape_name, solid), solid.pose(), tags,
                   enabled};
  if (expiry != kNever) {
    edit.time_to_live = std::max(expiry - now, Instant::duration(1));
  }
  edit.movement_threshold = threshold;
  if (baked.pose() != solid.pose()) edit.baked_pose = baked.pose();
  return edit;
}

SetBody Body::AsEdit() const {
  return {name, ShapeOf(shape_name, solid), solid.pose(), velocity, tags};
}

}  // namespace airlane
