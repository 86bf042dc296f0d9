// Brings the trees of a map up to date with its parts and holes. Obstacles come
// afterwards, in rebuild.h, on top of what this makes.
#pragma once

#include "engine/world/altered_level.h"

namespace airlane {

// The bounds of the still parts, holes and hidden objects that differ.
std::vector<Aabb> PlacesThatDiffer(const AlteredLevel& before,
                                   const AlteredLevel& now);

// Returns an altered copy of `baked` that has `level`'s geometry. `earlier` is
// the same for a level that differs only within `dirty`, or is `baked` itself.
// A dirty chunk is worked out afresh, so the result does not depend on history.
// Moving parts are not drawn. It fails only if it is interrupted.
absl::StatusOr<std::shared_ptr<const Map>> Remodel(
    const Map& baked, const Map& earlier,
    const std::shared_ptr<const AlteredLevel>& level,
    std::span<const Aabb> dirty, size_t& chunks, Interrupt interrupt);

// A prop for each box, with which to rebuild the ground there.
class DirtyProps {
 public:
  DirtyProps(std::span<const Aabb> places, const Grid& grid);

  const std::vector<Prop>& props() const { return props_; }

 private:
  std::vector<Solid> solids_;
  std::vector<Prop> props_;
};

}  // namespace airlane
