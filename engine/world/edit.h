// The edits that World::Apply() takes, and its result. These are plain values,
// in world units. proto/airlane/v1/obstacles.proto says more about each field.
//
//   const std::vector<Edit> edits = {
//       AddObstacle{"ship", Sphere{4}, {.position = {10, 20, 30}}},
//       AddZone{"smoke", Sphere{9}, {.position = {0, 5, 0}}, {"hazard"}},
//       RemoveObstacle{"door"}};
//   absl::StatusOr<EditResult> result = world.Apply(edits);
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/shape.h"

namespace airlane {

using Tags = std::vector<std::string>;

// Adds a shape that blocks paths. In a batch, it replaces any obstacle of the
// same name.
struct AddObstacle {
  std::string name;
  Shape shape;
  Pose pose;
  Tags tags{};
  bool enabled = true;
  std::chrono::nanoseconds time_to_live{0};  // Zero means it never expires.

  // Makes small movements free. The obstacle blocks this much extra space on
  // every side, and moving it rebuilds nothing until some point of it is
  // farther than this from where it was last baked into the octrees.
  double movement_threshold = 0;

  // The pose at which it was last baked. Set this only to restore an obstacle
  // exactly as a world listed it.
  std::optional<Pose> baked_pose{};

  // How fast it is moving, so that agents can get out of its way. It moves only
  // when the game moves it. If this is zero, agents work the velocity out from
  // its moves.
  Vec3 velocity{0};

  bool operator==(const AddObstacle&) const = default;
};

struct MoveObstacle {
  std::string name;
  Vec3 position{0};
  std::optional<Rotation> rotation{};  // Absent keeps the current rotation.
  Vec3 velocity{0};                    // Replaces AddObstacle's.
};

// Changes the fields that are set, and keeps the others.
struct ChangeObstacle {
  std::string name;
  std::optional<bool> enabled{};
  std::optional<Tags> tags{};
  std::optional<std::chrono::nanoseconds> time_to_live{};  // From now.
  std::optional<double> movement_threshold{};
};

// In a batch, the obstacle need not exist.
struct RemoveObstacle {
  std::string name;
};

// Lets obstacles, bodies and zones share one shape, through a ShapeName.
struct RegisterShape {
  std::string name;
  Shape shape;

  bool operator==(const RegisterShape&) const = default;
};

// Fails while an obstacle, a body or a zone uses the shape.
struct RemoveShape {
  std::string name;
};

// Where a body is at one time on the world's clock.
struct Keyframe {
  double time = 0;
  Pose pose{};

  bool operator==(const Keyframe&) const = default;
};

// Between two keys, a body moves straight and turns the short way, both at a
// steady rate. It rests at its first key before that time, and at its last
// afterwards.
struct Schedule {
  std::vector<Keyframe> keys{};  // In order of time.

  // The keys repeat for all time instead. If the last pose is not the first,
  // the body jumps back.
  bool loop = false;

  bool operator==(const Schedule&) const = default;
};

// Adds or replaces a body: a moving shape, such as an NPC. Casts hit bodies and
// swarms avoid them, but they cause no rebuild. A body blocks no path, unless
// the body has a schedule and the request has a departure.
struct SetBody {
  std::string name;
  Shape shape;
  Pose pose{};
  Vec3 velocity{0};  // In world units a second.
  Tags tags{};

  // If it has keys, the pose and the velocity follow from the world's clock.
  Schedule schedule{};

  bool operator==(const SetBody&) const = default;
};

struct RemoveBody {
  std::string name;
};

// Sets the world's clock, which starts at 0, and moves the scheduled bodies to
// where they then are. It may go back.
struct SetClock {
  double seconds = 0;
};

// A filled shape that blocks nothing by itself: a request gives its tags a
// cost, or forbids them. In a batch, it replaces any zone of the same name.
struct AddZone {
  std::string name;
  Shape shape;  // Any but a mesh, which has no inside.
  Pose pose;
  Tags tags{};

  bool operator==(const AddZone&) const = default;
};

struct MoveZone {
  std::string name;
  Vec3 position{0};
  std::optional<Rotation> rotation{};  // Absent keeps the current rotation.
};

// In a batch, the zone need not exist.
struct RemoveZone {
  std::string name;
};

// A baked level. engine/world/world.h says more.
class Map;

// Places a baked map in the world, such as a room or a ship, or replaces the
// part of that name. Its geometry joins the level's. To load a tile of a level
// that was baked in tiles, give the tile's name and nothing else.
struct AddPart {
  std::string name;
  std::string map{};  // The name under which the runtime or the server has it.
  Pose pose{};

  // A moving part costs almost nothing to move, and carries the agents in it. A
  // still one is drawn into the world's octrees once, and holes can cut it.
  bool moving = false;

  // The runtime sets these two. Without one, set `baked` yourself.
  std::string content_hash{};
  absl::StatusOr<std::shared_ptr<const Map>> baked =
      absl::InvalidArgumentError("it has no map");
};

// It makes a still part a moving one.
struct MovePart {
  std::string name;
  Vec3 position{0};
  std::optional<Rotation> rotation{};  // Absent keeps the current rotation.
};

// It also unloads a tile. The part need not exist.
struct RemovePart {
  std::string name;
};

// Removes the geometry of the level and of still parts, either within a convex
// shape, or of all the objects with a name. It replaces any hole of that name.
struct AddHole {
  std::string name;
  std::optional<Shape> shape{};
  Pose pose{};
  std::string object{};
  bool allow_missing =
      false;  // Otherwise, a name that no object has is refused.
};

// Puts the geometry back. The hole need not exist.
struct RemoveHole {
  std::string name;
};

// A way between two points that is not flown or walked, such as a teleporter or
// a ladder. It replaces any link of that name.
struct AddLink {
  std::string name;
  Vec3 from{0};
  Vec3 to{0};
  std::optional<double> cost{};  // As a length. Absent means the distance.
  bool two_way = false;
  Tags tags{};
  bool enabled = true;

  bool operator==(const AddLink&) const = default;
};

struct SwitchLink {
  std::string name;
  bool enabled = true;
};

// The link need not exist.
struct RemoveLink {
  std::string name;
};

// Has the runtime load the tiles near the world's agents, and unload others to
// make room.
struct SetStreaming {
  bool enabled = true;
  double distance = 0;      // 0 means a quarter tile, but at least 512 voxels.
  uint32_t memory_mib = 0;  // For all loaded tiles. 0 means 512.
};

using Edit = std::variant<AddObstacle, MoveObstacle, RemoveObstacle,
                          ChangeObstacle, RegisterShape, RemoveShape, SetBody,
                          RemoveBody, AddZone, MoveZone, RemoveZone, AddPart,
                          MovePart, RemovePart, AddHole, RemoveHole, AddLink,
                          SwitchLink, RemoveLink, SetStreaming, SetClock>;

// An edit that was left out of a batch.
struct RefusedEdit {
  size_t index = 0;  // Its place in the batch.
  absl::Status status{};
};

struct EditResult {
  uint64_t revision = 0;      // The first revision that has the change.
  size_t rebuilt_chunks = 0;  // Summed over the layers.
  std::chrono::nanoseconds rebuild_time{0};
  bool repeated = false;  // The batch had been applied before.

  // These two matter only for a batch that skips its refused edits. If
  // `applied` is false, every edit was refused, and there is no new revision.
  bool applied = true;
  std::vector<RefusedEdit> refused{};
};

}  // namespace airlane
