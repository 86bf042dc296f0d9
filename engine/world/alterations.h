// What a world has done to its level: its parts, holes and links.
#pragma once

#include "engine/bake/map.h"
#include "engine/geometry/polyhedron.h"
#include "engine/geometry/rigid_frame.h"
#include "engine/world/obstacle.h"

namespace airlane {

struct Part {
  enum class Kind : uint8_t { kStill, kTile, kMoving };

  Aabb bounds() const { return solid.bounds(); }

  // Whether a sphere touches its geometry along the segment.
  bool IsNear(const Vec3& from, const Vec3& to, double radius) const;

  AddPart AsEdit() const {
    return {name,         map_name, placement.pose(), kind == Kind::kMoving,
            content_hash, map};
  }

  std::string name;
  Kind kind;
  std::string map_name;
  std::string content_hash;
  std::shared_ptr<const Map> map;
  RigidFrame placement;
  Solid solid;  // A box round its geometry.

  // A part has neither, but the code that handles obstacles reads them.
  Tags tags{};
  Vec3 velocity{0};
};

struct Hole {
  Aabb bounds() const { return solid.bounds(); }
  AddHole AsEdit() const { return {name, solid.shape(), solid.pose()}; }

  std::string name;
  Solid solid;
  Polyhedron
      cutter;   // What it really removes, which is never more than the solid.
  Tags tags{};  // Always empty.
};

struct Alterations {
  // An empty one for a world that has none.
  static const Alterations& Of(const Contents& contents) {
    static const auto& none = *new Alterations;
    return contents.alterations == nullptr ? none : *contents.alterations;
  }

  const Part* FindPart(absl::string_view name) const {
    const Part* part = parts.Find(name);
    return part != nullptr ? part : ships.Find(name);
  }

  // Whether a request that forbids those tags may take the link.
  static bool IsOpen(const AddLink& link, const Tags& forbidden) {
    return link.enabled && !SharesTag(link.tags, forbidden);
  }

  // The edits that would restore them.
  std::vector<Edit> ToEdits() const;

  SolidTable<Part> parts;  // Those that are drawn into the trees.
  SolidTable<Part> ships;  // The moving ones, which are not.
  SolidTable<Hole> holes;
  NameTable<AddHole> hidden;  // The holes that name an object.
  NameTable<AddLink> links;
  SetStreaming streaming{.enabled = false};
};

}  // namespace airlane
