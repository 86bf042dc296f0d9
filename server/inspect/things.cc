// The subjects that show a world's geometry, and what games have put in it.

#include <utility>

#include "absl/hash/hash.h"
#include "engine/inspect/scenery.h"
#include "proto/wire_edits.h"
#include "server/inspect/grid_space.h"
#include "server/inspect/subjects.h"

namespace airlane {
namespace {

constexpr Aabb kEverywhere{Vec3(-kInfinity), Vec3(kInfinity)};

// A key under which the viewer caches a form's faces. It takes constant time,
// however large the form is. Forms with the same key look alike.
uint64_t FacesKey(const PreparedShape& form) {
  const Aabb& box = form.bounds();
  return absl::HashOf(box.lo.x, box.lo.y, box.lo.z, box.hi.x, box.hi.y,
                      box.hi.z, form.SurfaceArea(), form.swing());
}

uint64_t PoseKey(const Pose& pose) {
  const auto& [at, turn] = pose;
  return absl::HashOf(at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w);
}

// These two are sums, so they do not depend on the order of the holes.
uint64_t KeyOfHolesIn(const Aabb& box, const Alterations& alterations) {
  uint64_t key = 0;
  alterations.holes.ForEachIn(box, [&](const Hole& hole) {
    key +=
        absl::HashOf(FacesKey(*hole.solid.form()), PoseKey(hole.solid.pose()));
  });
  return key;
}

uint64_t KeyOfHiddenObjects(const Alterations& alterations) {
  uint64_t key = 0;
  alterations.hidden.ForEach(
      [&](const AddHole& hole) { key += absl::HashOf(hole.object); });
  return key;
}

void WriteThing(v1::Things::Role role, const std::string& name,
                const Solid& solid, const Tags& tags, v1::Things::Thing& out) {
  out.set_role(role);
  out.set_name(name);
  ToWire(solid.pose(), *out.mutable_pose());
  if (std::holds_alternative<Hull>(solid.shape()) ||
      std::holds_alternative<Mesh>(solid.shape())) {
    out.set_faces_key(FacesKey(*solid.form()));
  } else {
    ToWire(solid.shape(), *out.mutable_shape());
  }
  if (!tags.empty()) out.set_tag(tags.front());
}

// Visits the items in the box, up to the limit, and counts the rest.
template <typename Item, typename Visit>
void ForEachListed(const NameTable<Item>& table, const Aabb& within,
                   v1::Things::Answer& out, Visit visit) {
  size_t room = limits::kInspectedItems;
  table.ForEach([&](const Item& item) {
    if (!item.solid.bounds().Touches(within)) return;
    if (room == 0) return out.set_omitted(out.omitted() + 1);
    --room;
    visit(item);
  });
}

template <typename Item>
void AddThings(const NameTable<Item>& table, v1::Things::Role role,
               const Aabb& within, v1::Things::Answer& out) {
  ForEachListed(table, within, out, [&](const Item& item) {
    v1::Things::Thing& thing = *out.add_things();
    WriteThing(role, item.name, item.solid, item.tags, thing);
    if constexpr (requires { item.enabled; }) thing.set_disabled(!item.enabled);
  });
}

void AddAlterations(const Alterations& alterations, const Aabb& within,
                    v1::Things::Answer& out) {
  const uint64_t hidden = KeyOfHiddenObjects(alterations);
  const auto add_part = [&](const Part& part) {
    v1::Things::PlacedPart& placed = *out.add_parts();
    placed.set_name(part.name);
    placed.set_moving(part.kind == Part::Kind::kMoving);
    ToWire(part.placement.pose(), *placed.mutable_pose());
    ToWire(part.bounds(), *placed.mutable_bounds());
    uint64_t key = absl::HashOf(part.content_hash, part.map.get());
    if (!placed.moving()) {
      key += PoseKey(part.placement.pose()) + hidden +
             KeyOfHolesIn(part.bounds(), alterations);
    }
    placed.set_scenery_key(key);
  };
  ForEachListed(alterations.parts, within, out, add_part);
  ForEachListed(alterations.ships, within, out, add_part);
  AddThings(alterations.holes, v1::Things::ROLE_HOLE, within, out);
  static_assert(limits::kLinksPerWorld <= limits::kInspectedItems);
  alterations.links.ForEach([&](const AddLink& link) {
    if (within.Touches(
            {glm::min(link.from, link.to), glm::max(link.from, link.to)})) {
      ToWire(link, *out.add_links());
    }
  });
  out.set_scenery_key(hidden + KeyOfHolesIn(kEverywhere, alterations));
  out.set_hidden_objects(static_cast<uint32_t>(alterations.hidden.size()));
}

}  // namespace

void WriteScenery(const Snapshot& snapshot, const v1::Scenery& request,
                  v1::Scenery::Answer& out) {
  const Part* part = snapshot.alterations().FindPart(request.part());
  if (part == nullptr && !request.part().empty()) return;
  const Grid& grid = snapshot.map().grid();
  const Vec3 origin = part != nullptr && part->kind == Part::Kind::kMoving
                          ? Vec3(0)
                          : grid.ToWorld(GridPoint(0));
  const auto append = [&](std::span<const Vec3> points, Floats& floats) {
    for (const Vec3& point : points) {
      AppendFloats((point - origin) / grid.voxel_size(), floats);
    }
  };
  const SceneryPage scenery = ListScenery(snapshot, part, request.page());
  for (const Triangle& triangle : scenery.triangles) {
    append(triangle.corners, *out.mutable_triangles());
  }
  for (const Solid::Round& round : scenery.rounds) {
    append(std::array{round.from, round.to}, *out.mutable_rounds());
    out.add_rounds(static_cast<float>(round.radius / grid.voxel_size()));
  }
  for (const Aabb& block : scenery.blocks) {
    append(std::array{block.lo, block.hi}, *out.mutable_blocks());
  }
  out.set_next_page(scenery.next);
}

absl::Status WriteThings(const Snapshot& snapshot, const v1::Things& request,
                         v1::Things::Answer& out) {
  const Grid& grid = snapshot.map().grid();
  AIRLANE_ASSIGN_OR_RETURN(const VoxelBox range, RangeOf(grid, request));
  const Aabb within = request.has_within() ? grid.ToWorld(range) : kEverywhere;
  const Contents& contents = snapshot.contents();
  AddThings(contents.obstacles, v1::Things::ROLE_OBSTACLE, within, out);
  AddThings(contents.bodies, v1::Things::ROLE_BODY, within, out);
  AddThings(contents.zones, v1::Things::ROLE_ZONE, within, out);
  AddAlterations(snapshot.alterations(), within, out);
  out.set_clock(contents.clock.seconds);
  out.set_schedules(static_cast<uint32_t>(contents.schedules.size()));
  return absl::OkStatus();
}

absl::Status WriteFaces(const Snapshot& snapshot, const v1::ThingFaces& request,
                        v1::ThingFaces::Answer& out) {
  const auto form_in = [&](const auto& table) {
    const auto* item = table.Find(request.name());
    return item == nullptr ? nullptr : item->solid.form();
  };
  const Contents& contents = snapshot.contents();
  const v1::Things::Role role = request.role();
  const PreparedShapePtr form =
      role == v1::Things::ROLE_BODY   ? form_in(contents.bodies)
      : role == v1::Things::ROLE_ZONE ? form_in(contents.zones)
      : role == v1::Things::ROLE_HOLE ? form_in(snapshot.alterations().holes)
                                      : form_in(contents.obstacles);
  if (form == nullptr) return absl::OkStatus();
  AIRLANE_ASSIGN_OR_RETURN(const Solid at_origin, Solid::Place(form, {}));
  for (const Triangle& face : FacesOf(at_origin)) {
    for (const Vec3& corner : face.corners) {
      AppendFloats(corner / snapshot.map().grid().voxel_size(),
                   *out.mutable_triangles());
    }
  }
  out.set_faces_key(FacesKey(*form));
  return absl::OkStatus();
}

absl::Status WriteSchedules(const Snapshot& snapshot,
                            const v1::Schedules& request,
                            v1::Schedules::Answer& out) {
  AIRLANE_RETURN_IF_ERROR(CheckTime("schedules.time", request.time()));
  size_t points = 0;
  snapshot.contents().schedules.ForEach([&](const ScheduledBody& body) {
    const Schedule& schedule = body.timetable->schedule();
    const double since = schedule.loop ? schedule.keys.front().time
                                       : snapshot.contents().clock.seconds;
    out.set_span(std::max(out.span(), schedule.keys.back().time - since));
    if (std::cmp_greater_equal(out.bodies_size(), limits::kInspectedItems)) {
      return;
    }
    v1::Schedules::Body& listed = *out.add_bodies();
    WriteThing(v1::Things::ROLE_BODY, body.name,
               body.timetable->SolidAt(request.time()), body.tags,
               *listed.mutable_thing());
    if (points >= limits::kInspectedPerPage) return;
    points += schedule.keys.size();
    for (const Keyframe& key : schedule.keys) {
      AppendFloats(snapshot.map().grid().ToGrid(key.pose.position),
                   *listed.mutable_track());
    }
  });
  return absl::OkStatus();
}

}  // namespace airlane
