#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "engine/base/overloaded.h"
#include "proto/wire.h"

namespace airlane {

absl::Status Missing(absl::string_view field) {
  return absl::InvalidArgumentError(absl::StrCat(field, " is required"));
}

std::string EscapeName(const std::string& name) {
  const bool ascii =
      std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; });
  return ascii ? name : absl::CHexEscape(name);
}

void ToWire(std::span<const std::string> names,
            google::protobuf::RepeatedPtrField<std::string>& out) {
  for (const std::string& name : names) out.Add(EscapeName(name));
}

void ToWire(const Vec3& point, v1::Vec3& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

Vec3 FromWire(const v1::Vec3& point) {
  return {point.x(), point.y(), point.z()};
}

void ToWire(std::span<const Vec3> points, WirePoints& out) {
  out.Reserve(static_cast<int>(points.size()));
  for (const Vec3& point : points) ToWire(point, *out.Add());
}

std::vector<Vec3> FromWire(const WirePoints& points) {
  std::vector<Vec3> out;
  out.reserve(static_cast<size_t>(points.size()));
  for (const v1::Vec3& point : points) out.push_back(FromWire(point));
  return out;
}

void ToWire(const Aabb& box, v1::Bounds& out) {
  ToWire(box.lo, *out.mutable_low());
  ToWire(box.hi, *out.mutable_high());
}

Aabb FromWire(const v1::Bounds& box) {
  return {FromWire(box.low()), FromWire(box.high())};
}

void ToWire(std::chrono::nanoseconds time, google::protobuf::Duration& out) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(time);
  out.set_seconds(seconds.count());
  out.set_nanos(static_cast<int32_t>((time - seconds).count()));
}

std::chrono::nanoseconds FromWire(const google::protobuf::Duration& time) {
  constexpr int64_t kMostSeconds = int64_t{1} << 32;
  return std::chrono::seconds(
             std::clamp(time.seconds(), -kMostSeconds, kMostSeconds)) +
         std::chrono::nanoseconds(time.nanos());
}

void ToWire(const Revision& revision, v1::Revision& out) {
  out.set_epoch(revision.epoch);
  out.set_number(revision.number);
  out.set_term(revision.term);
}

Revision FromWire(const v1::Revision& revision) {
  return {revision.epoch(), revision.number(), revision.term()};
}

absl::StatusOr<Mesh> FromWire(const v1::Mesh& mesh) {
  const auto& indices = mesh.indices();
  if (indices.size() % 3 != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a mesh needs three indices for each triangle, but has ",
                     indices.size()));
  }
  Mesh out{FromWire(mesh.vertices()), {}};
  for (int i = 0; i < indices.size(); i += 3) {
    out.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
  }
  return out;
}

void ToWire(const Shape& shape, v1::Shape& out) {
  std::visit(
      Overloaded{[&](const Sphere& sphere) {
                   out.mutable_sphere()->set_radius(sphere.radius);
                 },
                 [&](const Cuboid& cuboid) {
                   ToWire(cuboid.size, *out.mutable_box()->mutable_size());
                 },
                 [&](const Capsule& capsule) {
                   out.mutable_capsule()->set_radius(capsule.radius);
                   out.mutable_capsule()->set_length(capsule.length);
                 },
                 [&](const Hull& hull) {
                   ToWire(hull.points, *out.mutable_hull()->mutable_points());
                 },
                 [&](const Mesh& mesh) {
                   ToWire(mesh.vertices,
                          *out.mutable_mesh()->mutable_vertices());
                   auto& indices = *out.mutable_mesh()->mutable_indices();
                   for (const auto& t : mesh.triangles)
                     indices.Add(t.begin(), t.end());
                 },
                 [&](const ShapeName& named) {
                   out.set_registered(EscapeName(named.name));
                 }},
      shape);
}

absl::StatusOr<Shape> FromWire(const v1::Shape& shape) {
  switch (shape.kind_case()) {
    case v1::Shape::kSphere:
      return Sphere{shape.sphere().radius()};
    case v1::Shape::kBox:
      return Cuboid{FromWire(shape.box().size())};
    case v1::Shape::kCapsule:
      return Capsule{shape.capsule().radius(), shape.capsule().length()};
    case v1::Shape::kHull:
      return Hull{FromWire(shape.hull().points())};
    case v1::Shape::kMesh:
      return FromWire(shape.mesh());
    case v1::Shape::kRegistered:
      return ShapeName{shape.registered()};
    case v1::Shape::KIND_NOT_SET:
      break;
  }
  return Missing("shape");
}

void ToWire(const Pose& pose, v1::Pose& out) {
  ToWire(pose.position, *out.mutable_position());
  v1::Quaternion& rotation = *out.mutable_rotation();
  rotation.set_x(pose.rotation.x);
  rotation.set_y(pose.rotation.y);
  rotation.set_z(pose.rotation.z);
  rotation.set_w(pose.rotation.w);
}

absl::StatusOr<Pose> FromWire(const v1::Pose& pose) {
  if (!pose.has_position()) return Missing("pose.position");
  const v1::Quaternion& q = pose.rotation();
  return Pose{
      FromWire(pose.position()),
      pose.has_rotation() ? Rotation{q.x(), q.y(), q.z(), q.w()} : Rotation()};
}

}  // namespace airlane
