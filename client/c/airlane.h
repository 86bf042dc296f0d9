// Airlane's C API: pathfinding and steering for things that fly. It is C99,
// and its library is libairlane. docs/c.md is the guide.
//
//   airlane_map map;
//   airlane_world world;
//   const airlane_paths* found;
//   const airlane_segment trip = {{0, 5, 0}, {40, 5, 20}};
//   if (airlane_load_map("city.airmap", &map) ||
//       airlane_create_world(map, NULL, &world) ||
//       airlane_find_paths(world, &trip, 1, NULL, &found)) {
//     puts(airlane_last_error());
//   }
//
// Errors: a function returns AIRLANE_OK, which is 0, or an error code. A null
// pointer or a stale handle is an error too.
//
// Options: zero is the default of every field, and NULL gives all the defaults.
// Set `struct_size`, so that your program still works when the struct grows:
//
//   airlane_path_options options = {.struct_size = sizeof options};
//
// Memory: the library copies what it needs of your arrays and strings before a
// function returns. Strings are UTF-8.
//
// Threads: any thread may call any function, on the same handle too.
//
// Units: lengths are in the level's own units, and times are in seconds.
#ifndef AIRLANE_H_
#define AIRLANE_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(airlane_c_EXPORTS)
#define AIRLANE_API __declspec(dllexport)
#else
#define AIRLANE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors ----

// These have the numbers of gRPC's status codes.
typedef enum airlane_error {
  AIRLANE_OK = 0,
  AIRLANE_CANCELLED = 1,
  AIRLANE_UNKNOWN = 2,
  AIRLANE_INVALID_ARGUMENT = 3,  // Null pointers and stale handles too.
  AIRLANE_DEADLINE_EXCEEDED = 4,
  AIRLANE_NOT_FOUND = 5,
  AIRLANE_ALREADY_EXISTS = 6,
  AIRLANE_PERMISSION_DENIED = 7,
  AIRLANE_RESOURCE_EXHAUSTED = 8,
  AIRLANE_FAILED_PRECONDITION = 9,
  AIRLANE_ABORTED = 10,
  AIRLANE_OUT_OF_RANGE = 11,
  AIRLANE_UNIMPLEMENTED = 12,
  AIRLANE_INTERNAL = 13,
  AIRLANE_UNAVAILABLE = 14,
  AIRLANE_DATA_LOSS = 15,
  AIRLANE_UNAUTHENTICATED = 16
} airlane_error;

// Why this thread's last failed call failed. It lasts until the next failure.
AIRLANE_API const char* airlane_last_error(void);

// Such as "0.1.0".
AIRLANE_API const char* airlane_version(void);

// ---- Geometry ----

typedef struct airlane_vec3 {
  double x, y, z;
} airlane_vec3;

// A rotation. All zero means none.
typedef struct airlane_quat {
  double x, y, z, w;
} airlane_quat;

typedef struct airlane_box {
  airlane_vec3 low, high;
} airlane_box;

typedef struct airlane_segment {
  airlane_vec3 from, to;
} airlane_segment;

// A name or a tag is 1 to 128 ASCII letters, digits or any of _-.:
typedef struct airlane_names {
  const char* const* items;
  size_t count;
} airlane_names;

// Each kind says which fields of airlane_shape it reads.
enum airlane_shape_kind {
  AIRLANE_SPHERE = 1,    // radius
  AIRLANE_BOX = 2,       // size
  AIRLANE_CAPSULE = 3,   // radius, and length along y without the two caps
  AIRLANE_CYLINDER = 4,  // radius, and length along y
  AIRLANE_HULL = 5,      // points, whose convex hull is solid
  AIRLANE_MESH = 6,      // points and indices; only the surface blocks
  AIRLANE_HEIGHTMAP = 7  // heights, columns and rows
};

// A shape is centred on its own origin. It is scaled, rotated and then moved.
typedef struct airlane_shape {
  uint32_t struct_size;
  int32_t kind;
  airlane_vec3 position;
  airlane_quat rotation;
  // All zero means 1. A sphere or a capsule stays round, and grows to hold the
  // stretched shape.
  airlane_vec3 scale;

  airlane_vec3 size;
  double radius;
  double length;

  const airlane_vec3* points;
  size_t point_count;
  // Three for each triangle. With none, each three points are a triangle.
  const uint32_t* indices;
  size_t index_count;

  // Heights along y, row by row, one unit apart. Columns run along x, and rows
  // along z. NaN makes a hole.
  const float* heights;
  size_t columns;
  size_t rows;

  // Any text, or NULL. In a bake, it lets airlane_hide_object() switch the
  // shape off.
  const char* name;
} airlane_shape;

// ---- Maps ----

// A baked level. It never changes, and any number of worlds can share it.
typedef struct airlane_map {
  uint64_t id;
} airlane_map;

// An NPC that walks: an upright cylinder, whose position is at its feet.
typedef struct airlane_walker {
  double radius;
  double height;
  double step;       // The most that it climbs or drops at once.
  double max_slope;  // In degrees. 0 means 45.
} airlane_walker;

// docs/baking.md says how to choose these.
typedef struct airlane_bake_options {
  uint32_t struct_size;
  int32_t z_up;       // Otherwise y is up.
  double voxel_size;  // 0 chooses one that suits the radii.

  const double* radii;  // Of the flyers. With none, they are points.
  size_t radius_count;
  const airlane_walker* walkers;
  size_t walker_count;

  // Where agents may fly. All zero means the level and the sky above it.
  airlane_box bounds;
  double padding;  // Widens those default bounds, except under open ground.

  // If there are any, space that cannot be reached from them is blocked.
  const airlane_vec3* seeds;
  size_t seed_count;

  // Called about 20 times a second, on the thread that called airlane_bake(),
  // with the share that is done. It returns nonzero to cancel the bake.
  int32_t (*progress)(void* user, double done);
  void* user;

  int64_t threads;  // 0 means every core.
} airlane_bake_options;

// It lasts as long as its map's handle.
typedef struct airlane_map_info {
  airlane_box bounds;
  double voxel_size;
  const double* radii;  // The smallest is first.
  size_t radius_count;
  const char* warnings;  // From the bake, one on each line.
  const void* file;      // The bytes of the .airmap file.
  size_t file_size;
} airlane_map_info;

// Blocks until the map is ready. An error about a shape starts with its index,
// as in "shape 3: ".
AIRLANE_API airlane_error airlane_bake(const airlane_shape* shapes,
                                       size_t count,
                                       const airlane_bake_options* options,
                                       airlane_map* map);

// Bakes a vast level in square tiles, one at a time, into the file at `path`
// and a folder beside it. It keeps the tiles of an earlier bake there that have
// not changed.
AIRLANE_API airlane_error
airlane_bake_tiles(const airlane_shape* shapes, size_t count,
                   const airlane_bake_options* options, double tile_size,
                   const char* path, airlane_map* map);

// These three read and write .airmap files. Only the first finds a level's
// tiles.
AIRLANE_API airlane_error airlane_load_map(const char* path, airlane_map* map);
AIRLANE_API airlane_error airlane_decode_map(const void* file, size_t size,
                                             airlane_map* map);
AIRLANE_API airlane_error airlane_save_map(airlane_map map, const char* path);

AIRLANE_API airlane_error airlane_get_map_info(airlane_map map,
                                               const airlane_map_info** info);

// The map's worlds keep working.
AIRLANE_API airlane_error airlane_destroy_map(airlane_map map);

// ---- Worlds ----

// A map with obstacles, zones, bodies and agents, in this process or on a
// server.
typedef struct airlane_world {
  uint64_t id;
} airlane_world;

typedef struct airlane_world_options {
  uint32_t struct_size;

  // How many ticks late the game applies each step, up to 3. See
  // airlane_report_agent().
  uint32_t agent_delay;

  // A server's HOST:PORT. NULL or "" runs the world in this process. A library
  // that was built without gRPC refuses a server with AIRLANE_UNIMPLEMENTED.
  const char* server;
  const char* name;  // The world's id on the server. NULL makes one up.
  const char* token;

  // PEM text. Any of these turns TLS on.
  const char* tls_authority;
  const char* tls_certificate;
  const char* tls_key;
  int32_t tls;  // Turns it on with the system's authorities.

  // The embedded worlds of one map share their search threads. The first of
  // them sets their number, and 0 means one for each core.
  int32_t workers;

  double timeout;  // Of a call that blocks. 0 means 30 s.
} airlane_world_options;

// With a server, it uploads the map unless the server has it. If this process
// dies, the server deletes the world ten minutes later.
AIRLANE_API airlane_error
airlane_create_world(airlane_map map, const airlane_world_options* options,
                     airlane_world* world);

// Uses the world with that `name`, which already exists on the `server`.
AIRLANE_API airlane_error
airlane_join_world(const airlane_world_options* options, airlane_world* world);

// Removes this handle's agents. If this handle created the world, that is
// deleted too. Calls that other threads have begun on it still finish.
AIRLANE_API airlane_error airlane_destroy_world(airlane_world world);

// ---- Obstacles, zones and bodies ----
//
// These functions only queue an update, so they never block. The next tick or
// query sends the updates. If the world then refuses one, such as a move of an
// obstacle that does not exist, the tick has an event about it, or the query
// fails.

enum airlane_role {
  AIRLANE_OBSTACLE = 0,  // It blocks paths.
  AIRLANE_ZONE = 1,      // A request may forbid its tags, or give them a cost.
  AIRLANE_BODY = 2,      // Such as a player. Casts hit it, and agents avoid it.
  AIRLANE_HOLE = 3,  // It removes the level within its shape. It cannot move.
  AIRLANE_PART = 4,  // Set it with airlane_set_part().
  AIRLANE_LINK = 5   // Set it with airlane_set_link(). It cannot move.
};

// Where a body is at one time on the world's clock.
typedef struct airlane_key {
  double time;
  airlane_vec3 position;
  airlane_quat rotation;  // All zero means the shape's own.
} airlane_key;

typedef struct airlane_thing_options {
  uint32_t struct_size;
  airlane_names tags;

  // For obstacles. Moves within the threshold rebuild nothing, and the obstacle
  // blocks that much more space.
  double movement_threshold;
  double time_to_live;  // 0 means for ever.

  // For bodies: a schedule, in order of time, which agents and timed paths plan
  // round. The body moves straight between keys. docs/timetables.md is the
  // guide.
  const airlane_key* keys;
  size_t key_count;
  int32_t loop;
} airlane_thing_options;

// Adds a thing, or replaces the one of that role and name. A zone or a hole
// cannot be a mesh or a heightmap.
AIRLANE_API airlane_error airlane_set_thing(
    airlane_world world, int32_t role, const char* name,
    const airlane_shape* shape, const airlane_thing_options* options);

// A rotation of all zeros keeps the thing's own. Agents work out a thing's
// velocity from its moves. To move a body, this handle must have set it.
AIRLANE_API airlane_error airlane_move_thing(airlane_world world, int32_t role,
                                             const char* name,
                                             airlane_vec3 position,
                                             airlane_quat rotation);

// The thing need not exist.
AIRLANE_API airlane_error airlane_remove_thing(airlane_world world,
                                               int32_t role, const char* name);

// Sets the world's clock, which moves the bodies that have keys. Call it before
// each tick. Between calls, agents add their steps to the last time that was
// set.
AIRLANE_API airlane_error airlane_set_clock(airlane_world world,
                                            double seconds);

// Sends the queued updates, and blocks until the world has applied them. Every
// query does this first.
AIRLANE_API airlane_error airlane_commit(airlane_world world);

// ---- Parts, holes and links ----
//
// docs/changing-levels.md is the guide. These queue updates too, and
// airlane_remove_thing() undoes them.

// Places a map in the world. A `moving` part costs almost nothing to move, and
// carries the agents in it. The first use of a map blocks while it is uploaded.
AIRLANE_API airlane_error airlane_set_part(airlane_world world,
                                           const char* name, airlane_map map,
                                           airlane_vec3 position,
                                           airlane_quat rotation,
                                           int32_t moving);

// Loads a tile of the world's map, as the part with the tile's name.
AIRLANE_API airlane_error airlane_load_tile(airlane_world world,
                                            const char* name);

// Keeps the tiles near the agents loaded, as a new world does by default. 0 for
// `distance` means a quarter of a tile's width but at least 512 voxels, and for
// `memory_mib`, 512.
AIRLANE_API airlane_error airlane_stream_tiles(airlane_world world,
                                               int32_t enabled, double distance,
                                               uint32_t memory_mib);

// Adds a hole that switches off every baked shape with the name `object`.
AIRLANE_API airlane_error airlane_hide_object(airlane_world world,
                                              const char* name,
                                              const char* object);

typedef struct airlane_link_options {
  uint32_t struct_size;
  int32_t two_way;
  double cost;  // As a length. 0 means the distance, and a negative number
                // means free.
  airlane_names tags;
  int32_t disabled;
} airlane_link_options;

// Adds a teleporter, a vent or a ladder, or replaces the one of that name.
AIRLANE_API airlane_error airlane_set_link(airlane_world world,
                                           const char* name, airlane_vec3 from,
                                           airlane_vec3 to,
                                           const airlane_link_options* options);

// ---- Paths ----

enum airlane_path_status {
  AIRLANE_PATH_COMPLETE = 0,
  AIRLANE_PATH_PARTIAL = 1,  // It can be flown, but stops short of the goal.
  AIRLANE_PATH_UNREACHABLE = 2,
  AIRLANE_PATH_BUDGET_EXHAUSTED = 3,  // The search gave up. A route may exist.
  AIRLANE_PATH_START_BLOCKED = 4,
  AIRLANE_PATH_GOAL_BLOCKED = 5,
  AIRLANE_PATH_OUT_OF_BOUNDS = 6,
  AIRLANE_PATH_INVALID = 8  // The request is wrong, and the message says how.
};

// Flying through a zone with the tag costs this many times the distance.
typedef struct airlane_zone_cost {
  const char* tag;
  double multiplier;
} airlane_zone_cost;

// What makes a flyer an aircraft, which cannot hover. docs/aircraft.md is the
// guide.
typedef struct airlane_aircraft {
  double min_speed;  // 0 means that it is not one.

  // In degrees, and a negative number means level flight. A climb of 0 means no
  // limit, and a dive of 0 means the same as the climb.
  double climb_angle;
  double dive_angle;
} airlane_aircraft;

// docs/flight.md and docs/ends.md say more about these.
typedef struct airlane_path_options {
  uint32_t struct_size;
  int32_t walk;   // On the ground of the smallest walker that covers `radius`.
  double radius;  // 0 means the map's smallest.

  // How far a blocked start or goal may be moved to free space. 0 means about
  // two and a half radii, and a negative number means not at all.
  double snap_distance;
  double goal_tolerance;  // The path may end this near the goal.
  double margin;          // Extra clearance, wherever there is room for it.
  int32_t allow_partial;
  uint32_t max_expansions;  // 0 leaves the limit to the world.

  airlane_names ignored_names;  // Of obstacles and bodies that do not block.
  airlane_names ignored_tags;
  airlane_names forbidden_zones;  // Their tags.
  const airlane_zone_cost* zone_costs;
  size_t zone_cost_count;

  const airlane_vec3* via;  // Points to pass through, in order.
  size_t via_count;

  // The band of altitude to keep within. Either end may be infinite, and two
  // zeros mean no limit.
  double lowest;
  double highest;

  // Any of these asks for a smooth curve with times. Those that are 0 then get
  // values that suit the map's voxels.
  double max_speed;
  double max_acceleration;
  double turn_radius;

  // Lets the path take links, but for those with a forbidden tag. An agent's
  // own options decide the first.
  int32_t links;
  airlane_names forbidden_links;

  // A `min_speed` asks for a curve too. The next three are for curves, and all
  // zero means at rest, any heading, and 9.81.
  airlane_aircraft aircraft;
  airlane_vec3 velocity;
  airlane_vec3 arrive_heading;  // For aircraft only.
  double gravity;               // For the banks.

  // Asks for a path that leaves at `depart` on the world's clock, and misses
  // the bodies that have keys. An aircraft keeps to `speed`, or if that is 0,
  // to its least.
  int32_t timed;
  double depart;
  double speed;
  double body_margin;  // Extra room to keep from those bodies.
  double time_margin;  // How early or late they may be, up to 1.
} airlane_path_options;

// A segment of a path that is not flown or walked, and may pass through walls.
typedef struct airlane_path_link {
  const char* name;
  uint32_t index;  // It leads from the point with this index to the next.
} airlane_path_link;

typedef struct airlane_path {
  int32_t status;        // An airlane_path_status.
  uint32_t point_count;  // At least 2 if it is complete or partial, and else 0.
  const airlane_vec3* points;
  // When a curve reaches each point, or on the world's clock, a timed path.
  // NULL for other paths.
  const double* times;
  double length;
  double cost;
  const char*
      message;     // Why it is not complete, or which limit a curve breaks.
  uint64_t agent;  // Only from airlane_list_agent_paths().
  const airlane_path_link* links;
  size_t link_count;
  const char* tile;  // One that it needs and is not loaded, or else "".

  // For each point of a curve, and otherwise NULL: the direction of flight, and
  // the angle in degrees by which to rotate the flyer about that.
  const airlane_vec3* headings;
  const double* banks;
} airlane_path;

typedef struct airlane_paths {
  const airlane_path* items;
  size_t count;
  const airlane_vec3* points;  // Those of all the paths, end to end.
  size_t point_count;
} airlane_paths;

// Finds a path for each trip, on several threads, and blocks until it has all
// of them. A trip with no route is not an error: see its status.
AIRLANE_API airlane_error airlane_find_paths(
    airlane_world world, const airlane_segment* trips, size_t count,
    const airlane_path_options* options, const airlane_paths** paths);

// Call it once for each airlane_paths, which outlives its world.
AIRLANE_API airlane_error airlane_free_paths(const airlane_paths* paths);

// ---- Spatial queries ----
//
// These block. Each writes one answer for each input into your array. Of the
// options, they read the radius, what is ignored or forbidden, and the
// altitude.

enum airlane_hit_kind {
  AIRLANE_HIT_NOTHING = 0,
  AIRLANE_HIT_LEVEL = 1,
  AIRLANE_HIT_OBSTACLE = 2,
  AIRLANE_HIT_BODY = 3
};

typedef struct airlane_hit {
  double distance;
  airlane_vec3 point;
  airlane_vec3 normal;
  int32_t kind;    // An airlane_hit_kind.
  char name[132];  // Of the obstacle or the body.
} airlane_hit;

// Casts rays against the exact geometry or, with a radius, spheres.
AIRLANE_API airlane_error airlane_cast(airlane_world world,
                                       const airlane_segment* rays,
                                       size_t count,
                                       const airlane_path_options* options,
                                       airlane_hit* hits);

// Gives the nearest point at which a path could start or end, or NaNs if there
// is none. That is the point itself if it is free.
AIRLANE_API airlane_error airlane_nearest_free(
    airlane_world world, const airlane_vec3* points, size_t count,
    const airlane_path_options* options, airlane_vec3* nearest);

// Gives the airlane_path_status of each flight, faster than a search would. It
// reads `snap_distance` too.
AIRLANE_API airlane_error airlane_can_reach(airlane_world world,
                                            const airlane_segment* trips,
                                            size_t count,
                                            const airlane_path_options* options,
                                            int32_t* statuses);

// Gives up to 4,096 random free points. `within` may be NULL. `count` goes in
// as the number wanted, and comes out as the number found.
AIRLANE_API airlane_error airlane_random_points(
    airlane_world world, uint64_t seed, const airlane_box* within,
    const airlane_path_options* options, airlane_vec3* points, size_t* count);

// For the next two functions. docs/tactics.md is the guide.
typedef struct airlane_tactic {
  uint32_t struct_size;
  airlane_vec3 at;  // Where the agent is.
  double distance;  // The longest flight. For vantage, 0 means any.

  const airlane_vec3* threats;  // For cover.
  size_t threat_count;

  // For vantage: the target, and the bands of distance from it and of height
  // above it. Either height may be infinite, and two zeros mean no limit.
  airlane_vec3 target;
  double min_range;
  double max_range;
  double min_height;
  double max_height;

  const airlane_vec3* taken;  // Other agents' places.
  size_t taken_count;
} airlane_tactic;

// Each gives up to 64 places that the agent can reach, the nearest first:
// hidden from all the threats, or in sight of the target. `count` goes in as
// the number wanted, and comes out as the number found.
AIRLANE_API airlane_error airlane_find_cover(
    airlane_world world, const airlane_tactic* tactic,
    const airlane_path_options* options, airlane_vec3* points, size_t* count);
AIRLANE_API airlane_error airlane_find_vantage(
    airlane_world world, const airlane_tactic* tactic,
    const airlane_path_options* options, airlane_vec3* points, size_t* count);

// ---- Agents ----
//
// An agent is an NPC that Airlane moves; docs/agents.md is the guide. You
// choose its id. Commands are queued until the next tick, and a wrong one gives
// an AIRLANE_EVENT_COMMAND_REFUSED.

// At a link's entry, an agent gives an AIRLANE_EVENT_AT_LINK.
enum airlane_link_use {
  AIRLANE_LINKS_GO_THROUGH = 0,
  AIRLANE_LINKS_STOP = 1,  // It waits there for airlane_teleport_agent().
  AIRLANE_LINKS_NONE = 2
};

typedef struct airlane_agent_options {
  uint32_t struct_size;
  int32_t walk;
  double radius;            // 0 means the map's smallest.
  double max_speed;         // 0 means 12 radii a second.
  double max_acceleration;  // 0 means 40 radii a second squared.
  int32_t priority;         // An agent gives way to those of higher priority.

  // Bit masks. An agent passes through another if it ignores all of the other's
  // groups.
  uint32_t groups;  // 0 means 1.
  uint32_t ignored_groups;

  airlane_vec3 velocity;  // At the start. The agent faces that way.
  int32_t links;          // An airlane_link_use.

  airlane_aircraft aircraft;
  double turn_radius;  // For an aircraft. 0 leaves it to the acceleration.
} airlane_agent_options;

// Each kind says which fields of airlane_order it reads.
enum airlane_order_kind {
  AIRLANE_STOP = 0,
  AIRLANE_MOVE_TO = 1,       // point
  AIRLANE_FOLLOW_BODY = 2,   // body and distance
  AIRLANE_FOLLOW_AGENT = 3,  // agent and distance
  AIRLANE_PATROL = 4,        // points
  AIRLANE_WANDER = 5,        // point, which is the centre, and distance
  AIRLANE_HIDE =
      6,  // bodies, agents and points, which are the threats, and distance
  AIRLANE_KEEP_BODY_IN_SIGHT = 7,  // body, the ranges and the heights
  AIRLANE_KEEP_AGENT_IN_SIGHT = 8  // agent, the ranges and the heights
};

typedef struct airlane_order {
  uint32_t struct_size;
  int32_t kind;
  airlane_vec3 point;
  double distance;
  const char* body;
  uint64_t agent;
  const airlane_vec3* points;
  size_t point_count;
  // If it is not NULL or "", the points are in this part's own frame, and move
  // with it.
  const char* part;

  airlane_names bodies;
  const uint64_t* agents;
  size_t agent_count;

  // As in airlane_tactic.
  double min_range;
  double max_range;
  double min_height;
  double max_height;
} airlane_order;

// Replaces any agent with that id.
AIRLANE_API airlane_error
airlane_add_agent(airlane_world world, uint64_t agent, airlane_vec3 position,
                  const airlane_agent_options* options);

// The agent's own options take the place of `radius` and `walk`.
AIRLANE_API airlane_error airlane_order_agent(
    airlane_world world, uint64_t agent, const airlane_order* order,
    const airlane_path_options* options);

// Puts the agent somewhere else, at rest. Its order goes on from there.
AIRLANE_API airlane_error airlane_teleport_agent(airlane_world world,
                                                 uint64_t agent,
                                                 airlane_vec3 position);

// For a game that flies each pose's velocity with its own physics: says where
// the agent really is. That position is taken to be `agent_delay` steps old.
AIRLANE_API airlane_error airlane_report_agent(airlane_world world,
                                               uint64_t agent,
                                               airlane_vec3 position);

AIRLANE_API airlane_error airlane_remove_agent(airlane_world world,
                                               uint64_t agent);

// ---- Ticks ----

enum airlane_agent_state {
  AIRLANE_AGENT_IDLE = 0,
  AIRLANE_AGENT_MOVING = 1,
  AIRLANE_AGENT_WAITING = 2,
  AIRLANE_AGENT_STUCK = 3,
  AIRLANE_AGENT_ARRIVED = 4,
  AIRLANE_AGENT_FAILED = 5
};

typedef struct airlane_pose {
  uint64_t agent;
  airlane_vec3 position;
  airlane_vec3 velocity;
  airlane_vec3 facing;  // A unit vector that turns smoothly.
  int32_t state;        // An airlane_agent_state.
  double bank;          // An aircraft's, as in airlane_path.
} airlane_pose;

enum airlane_event_kind {
  AIRLANE_EVENT_ARRIVED = 0,
  AIRLANE_EVENT_FAILED = 1,  // `detail` is the airlane_path_status.
  AIRLANE_EVENT_STUCK = 2,
  AIRLANE_EVENT_MOVING_AGAIN = 3,
  AIRLANE_EVENT_PASSED_POINT = 4,  // `detail` is the index of the point.
  AIRLANE_EVENT_COMMAND_REFUSED = 5,
  AIRLANE_EVENT_AT_LINK =
      6,  // `message` is the link's name, and `point` its exit.

  // These are about the world, and have no agent.
  AIRLANE_EVENT_UPDATE_REFUSED = 100,  // `detail` is the airlane_error.
  AIRLANE_EVENT_DISCONNECTED =
      101,  // Likewise. Agents pause, and the library keeps trying.
  AIRLANE_EVENT_CONNECTED = 102,
  AIRLANE_EVENT_WORLD_REPLACED =
      103  // Set your obstacles, zones and bodies again.
};

typedef struct airlane_event {
  uint64_t agent;
  int32_t kind;  // An airlane_event_kind.
  int32_t detail;
  const char* message;  // Never NULL.
  airlane_vec3 point;
} airlane_event;

typedef struct airlane_tick {
  const airlane_pose* poses;  // From the latest step, if any has come back.
  size_t pose_count;
  const airlane_event* events;
  size_t event_count;
} airlane_tick;

// Sends the queued updates and commands, and moves the agents on by `seconds`,
// which may be 0. It does not block. If the world falls eight steps behind,
// later steps are merged into one of at most a quarter of a second.
AIRLANE_API airlane_error airlane_begin_tick(airlane_world world,
                                             double seconds);

// Waits up to `wait` seconds for the ticks that have begun, or until the
// connection breaks, and gives what has come back since the last call. The
// result lasts until the next call for this world, or until the world is
// destroyed.
AIRLANE_API airlane_error airlane_end_tick(airlane_world world, double wait,
                                           const airlane_tick** tick);

// ---- Debug geometry ----

typedef struct airlane_node_options {
  uint32_t struct_size;
  int32_t free_space;  // Lists the free nodes instead of the blocked ones.
  uint32_t layer;      // An index of the map's radii.
  // A node of level L is 2^L voxels wide. Finer nodes than this are left out,
  // and a node of this level counts as blocked if any of it is.
  int32_t finest_level;
  airlane_box within;  // All zero means everywhere.
} airlane_node_options;

typedef struct airlane_node {
  airlane_box box;
  int32_t level;
} airlane_node;

// Lists the octree's nodes, with the obstacles in it. `count` goes in as the
// room in `nodes`, and comes out as the number written.
AIRLANE_API airlane_error
airlane_list_nodes(airlane_world world, const airlane_node_options* options,
                   airlane_node* nodes, size_t* count);

// Gives the rest of the path of each agent under way, for up to 4,096 agents.
AIRLANE_API airlane_error airlane_list_agent_paths(airlane_world world,
                                                   const airlane_paths** paths);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)

#endif  // AIRLANE_H_
