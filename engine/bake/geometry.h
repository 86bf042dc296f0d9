// The interface through which a Map reads a level that a world has altered.
#pragma once

#include "engine/geometry/probe.h"
#include "engine/geometry/solid.h"

namespace airlane {

// Takes each kind of piece that a level is made of, in world space.
struct PieceVisitor {
  absl::FunctionRef<void(const Triangle&)> triangle;
  absl::FunctionRef<void(const Solid&)> solid;
  absl::FunctionRef<void(const Aabb&)> block;  // Solid cells of a voxel level.
};

// Immutable.
class Geometry {
 public:
  virtual ~Geometry() = default;

  virtual void Examine(Probe& probe) const = 0;

  // Visits the pieces that touch the box, and perhaps a few more. Outside the
  // box, they may still have what a hole has removed.
  virtual void ForEachIn(const Aabb& box, const PieceVisitor& visit) const = 0;
};

}  // namespace airlane
