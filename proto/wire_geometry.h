// The layouts of points, shapes, poses, times and revisions. See wire.h.
#pragma once

#include <chrono>

#include "airlane/v1/geometry.pb.h"
#include "airlane/v1/worlds.pb.h"
#include "engine/geometry/shape.h"
#include "engine/world/revision.h"
#include "proto/wire.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Vec3>) {
  return Fields<Vec3>(WIRE(x), WIRE(y), WIRE(z));
}

constexpr auto VelocityField() {
  return WIRE_IF(velocity, it.velocity != Vec3(0));
}

constexpr auto LayoutOf(Wire<v1::Quaternion>) {
  return Fields<Rotation>(WIRE(x), WIRE(y), WIRE(z), WIRE(w));
}

constexpr auto LayoutOf(Wire<v1::Bounds>) {
  return Fields<Aabb>(WIRE_AS(low, it.lo), WIRE_AS(high, it.hi));
}

constexpr auto LayoutOf(Wire<v1::Pose>) {
  return Fields<Pose>(Required(WIRE(position), "pose."),
                      WIRE_IF(rotation, true));
}

constexpr auto LayoutOf(Wire<v1::Revision>) {
  return Fields<Revision>(WIRE(epoch), WIRE(number), WIRE(term));
}

// Reading clamps a duration to about 136 years.
constexpr auto LayoutOf(Wire<google::protobuf::Duration>) {
  using std::chrono::nanoseconds, std::chrono::seconds;
  const auto read = [](const auto& in, nanoseconds& it, auto&) {
    constexpr int64_t kMaxSeconds = int64_t{1} << 32;
    it = seconds(std::clamp(in.seconds(), -kMaxSeconds, kMaxSeconds)) +
         nanoseconds(in.nanos());
  };
  return Fields<nanoseconds>(WIRE_AS(seconds, it / seconds(1)),
                             WIRE_AS(nanos, (it % seconds(1)).count()),
                             OnRead(read));
}

constexpr auto LayoutOf(Wire<v1::Sphere>) {
  return Fields<Sphere>(WIRE(radius));
}

constexpr auto LayoutOf(Wire<v1::Box>) { return Fields<Cuboid>(WIRE(size)); }

constexpr auto LayoutOf(Wire<v1::Capsule>) {
  return Fields<Capsule>(WIRE(radius), WIRE(length));
}

constexpr auto LayoutOf(Wire<v1::Hull>) { return Fields<Hull>(WIRE(points)); }

constexpr auto LayoutOf(Wire<v1::Mesh>) {
  const auto write = [](const Mesh& it, v1::Mesh& out) {
    for (const auto& corners : it.triangles) {
      ToWire(corners, *out.mutable_indices());
    }
  };
  const auto read = [](const v1::Mesh& in, Mesh& it, absl::Status& error) {
    const auto& indices = in.indices();
    if (indices.size() % 3 != 0) {
      error.Update(absl::InvalidArgumentError(
          absl::StrCat("a mesh needs three indices for each triangle, but has ",
                       indices.size())));
    }
    for (int i = 0; i + 2 < indices.size(); i += 3) {
      it.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
    }
  };
  return Fields<Mesh>(WIRE(vertices), ByHand(write, read));
}

constexpr auto LayoutOf(Wire<v1::Shape>) {
  return OneOf<Shape>("shape", WIRE_CASE(sphere, Sphere),
                      WIRE_CASE(box, Cuboid), WIRE_CASE(capsule, Capsule),
                      WIRE_CASE(hull, Hull), WIRE_CASE(mesh, Mesh),
                      WIRE_CASE_AS(registered, ShapeName, .name));
}

}  // namespace airlane
