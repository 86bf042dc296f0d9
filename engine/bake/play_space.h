#pragma once

#include <optional>
#include <vector>

#include "engine/bake/terrain.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"

namespace airlane {

// The part of a layer's free space where the game is: not the inside of a rock,
// nor the air under the ground or outside an indoor level.
//
// It goes by the floors. A connected part of the layer counts if it has floors
// and is open to the sky, unless the level is mostly indoors; then the parts
// with floors and ceilings count. A level with no floors has its largest parts.
// Immutable. What `plumb` and `layer` refer to must outlive it.
class PlaySpace {
 public:
  PlaySpace(const PlumbLine& plumb, const Grid& grid, const Layer& layer);

  // Whether any of that part of the layer may be in it.
  bool Includes(ComponentId component) const { return included_[component]; }

  // The same for one world point of that part.
  bool Includes(ComponentId component, const Vec3& point) const {
    return Includes(component) &&
           (!terrain_ || terrain_->HasAirAt(plumb_, point));
  }

  double VolumeOf(ComponentId component) const { return volumes_[component]; }

 private:
  void IncludeByFloors(const Grid& grid, const Layer& layer);

  PlumbLine plumb_;
  std::optional<Terrain> terrain_;
  std::vector<double> volumes_;  // These two are by component.
  std::vector<bool> included_;
};

}  // namespace airlane
