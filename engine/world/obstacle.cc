#include "engine/world/obstacle.h"

#include <algorithm>

namespace airlane {
namespace {

Shape ShapeOf(const std::string& shape_name, const Solid& solid) {
  return shape_name.empty() ? solid.shape() : ShapeName{shape_name};
}

}  // namespace

bool Obstacle::InForce(const Ignore& ignore) const {
  return enabled && !ignore.Covers(name, tags);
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

bool Zone::HasAny(const Tags& wanted) const {
  return std::find_first_of(tags.begin(), tags.end(), wanted.begin(),
                            wanted.end()) != tags.end();
}

AddZone Zone::AsEdit() const {
  return {name, ShapeOf(shape_name, solid), solid.pose(), tags};
}

SetBody Body::AsEdit() const {
  return {name, ShapeOf(shape_name, solid), solid.pose(), velocity, tags};
}

}  // namespace airlane
