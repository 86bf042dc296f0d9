// Guesses which of a layer's free space the game is played in.
#pragma once

#include <optional>
#include <vector>

#include "engine/bake/terrain.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"

namespace airlane {

// The play space excludes the inside of a rock, and the air under the ground or
// outside an indoor level.
//
// Floors decide it. A connected component of the layer counts if it has floors
// and is open to the sky. If the level is mostly indoors, the components with
// floors and ceilings count instead. If there are no floors, the largest
// components count. Immutable. What `plumb` and `layer` refer to must outlive
// it.
class PlaySpace {
 public:
  PlaySpace(const PlumbLine& plumb, const Grid& grid, const Layer& layer);

  // Whether any of the component may be in the play space.
  bool Includes(ComponentId component) const { return included_[component]; }

  // Whether a world point in that component is in the play space.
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
