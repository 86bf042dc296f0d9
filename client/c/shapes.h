// Turns the C API's shapes, which are those that game engines have, into the
// engine's, which have no scale.
#pragma once

#include "client/c/boundary.h"
#include "engine/bake/level.h"

namespace airlane::c_api {

struct PlacedShape {
  Shape shape;
  Pose pose;
};

// The result holds all of the given shape. The engine has yet to validate it.
absl::StatusOr<PlacedShape> ReadShape(const airlane_shape* given);

// The shapes lie `struct_size` bytes apart.
absl::StatusOr<Level> ReadLevel(const airlane_shape* shapes, size_t count);

}  // namespace airlane::c_api
