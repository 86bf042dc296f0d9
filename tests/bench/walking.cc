#include "tests/bench/walking.h"

#include <optional>

#include "engine/bake/bake.h"
#include "engine/spatial/foothold_search.h"
#include "engine/spatial/surveyor.h"
#include "engine/world/world.h"
#include "tests/bench/timing.h"
#include "tests/support/recast_peer.h"

namespace airlane {
namespace {

using MapPtr = std::shared_ptr<const Map>;

constexpr size_t kWalks = 500;
constexpr int kRounds = 10;

// The two take turns, so that a slow spell of the machine falls on both.
void MeasureWalks(const Snapshot& snapshot, const RecastPeer& peer,
                  std::span<const PathRequest> walks, benchmark::State& state) {
  Pathfinder pathfinder;
  Mean our_micros;
  Mean their_micros;
  std::vector<Path> ours(walks.size());
  std::vector<std::optional<std::vector<Vec3>>> theirs(walks.size());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < walks.size(); ++i) {
      our_micros.Add(
          MicrosOf([&] { ours[i] = pathfinder.Find(snapshot, walks[i]); }));
    }
    for (size_t i = 0; i < walks.size(); ++i) {
      their_micros.Add(MicrosOf(
          [&] { theirs[i] = peer.Find(walks[i].start, walks[i].goal); }));
    }
  }
  Mean agreed;
  Mean length;
  for (size_t i = 0; i < walks.size(); ++i) {
    const bool found = ours[i].status == PathStatus::kComplete;
    agreed.Add(found == theirs[i].has_value() ? 1 : 0);
    if (found && theirs[i]) length.Add(ours[i].length / LengthOf(*theirs[i]));
  }
  state.counters["walk_us"] = our_micros.value();
  state.counters["detour_us"] = their_micros.value();
  state.counters["agreed"] = agreed.value();
  state.counters["reachable"] = length.count;
  state.counters["length"] = length.value();
}

void MeasureFootholds(const Snapshot& snapshot,
                      std::span<const PathRequest> walks,
                      benchmark::State& state) {
  Pathfinder pathfinder;
  const Surveyor surveyor(snapshot, pathfinder);
  for (const char* name : {"cold_foothold_us", "foothold_us"}) {
    Mean micros;
    Mean measured;
    for (const PathRequest& walk : walks) {
      micros.Add(MicrosOf([&] {
        measured.Add(
            surveyor.Answer(NearestFootholds{walk.start + Vec3(0, 1, 0)})
                .value()
                .measured);
      }));
    }
    state.counters[name] = micros.value();
    state.counters["measured"] = measured.value();
  }
  double holds = 0;
  FootholdSearch(snapshot, *snapshot.map().surfaces(), {}, NeverInterrupt)
      .ForEachHold([&](const Hold& /*hold*/) { ++holds; });
  state.counters["holds"] = holds;
}

void MeasureFieldsAndMixedRoutes(const Snapshot& snapshot,
                                 std::span<const PathRequest> walks,
                                 benchmark::State& state) {
  Pathfinder pathfinder;
  DistanceField field{.snap_distance = walks[0].snap_distance};
  for (const PathRequest& walk : walks) field.positions.push_back(walk.start);
  Mean field_micros;
  Mean field_length;
  Mean mixed_micros;
  for (PathRequest walk : walks.first(50)) {
    field.goal = walk.goal;
    std::vector<Bearing> bearings;
    field_micros.Add(MicrosOf([&] {
      bearings = Surveyor(snapshot, pathfinder).Answer(field).value().bearings;
    }));
    for (size_t i = 0; i < walks.size(); ++i) {
      PathRequest single = walks[i];
      single.goal = field.goal;
      if (bearings[i].distance == 0) continue;
      field_length.Add(bearings[i].distance /
                       pathfinder.Find(snapshot, single).length);
    }
    walk.locomotion = Locomotion::kMixed;
    walk.mixed_costs = {.fly = 2, .walk = 1, .take_off = 5};
    mixed_micros.Add(MicrosOf(pathfinder.Find(snapshot, walk)));
  }
  state.counters["field_us"] = field_micros.value() / kWalks;
  state.counters["field_length"] = field_length.value();
  state.counters["mixed_us"] = mixed_micros.value();
}

// Of a crate, from one walk's start to the next.
double MicrosPerMove(const MapPtr& map, std::span<const PathRequest> walks) {
  World world(map);
  world.Apply(AddObstacle{"crate", Cuboid{Vec3(1)}, {walks[0].goal}}).value();
  Mean micros;
  for (const PathRequest& walk : walks) {
    micros.Add(MicrosOf([&] {
      world.Apply(MoveObstacle{"crate", walk.start}).value();
    }));
  }
  return micros.value();
}

}  // namespace

void MeasureWalking(const Level& level, benchmark::State& state) {
  while (state.KeepRunning()) {
    BakeOptions options{
        .voxel_size = kPeerVoxel, .radii = {kPeerWalker.radius}, .threads = 1};
    MapPtr plain;
    MapPtr map;
    std::optional<RecastPeer> peer;
    state.counters["flight_bake_ms"] =
        MicrosOf([&] { plain = Bake(level, options).value(); }) / 1e3;
    options.walkers = {kPeerWalker};
    state.counters["bake_ms"] =
        MicrosOf([&] { map = Bake(level, options).value(); }) / 1e3;
    state.counters["recast_ms"] =
        MicrosOf([&] { peer.emplace(level, kPeerWalker, kPeerVoxel); }) / 1e3;
    const Ground::Totals& totals = map->surfaces()->ground(0).totals();
    state.counters["cells"] = static_cast<double>(totals.cells);
    state.counters["slabs"] = static_cast<double>(totals.slabs);
    state.counters["polygons"] = peer->polygons();
    state.counters["surfaces_MB"] =
        static_cast<double>(map->surfaces()->MemoryBytes()) / 1e6;

    const std::vector<PathRequest> walks = peer->RandomWalks(kWalks, 1);
    const Snapshot snapshot(map);
    MeasureWalks(snapshot, *peer, walks, state);
    MeasureFootholds(snapshot, walks, state);
    MeasureFieldsAndMixedRoutes(snapshot, walks, state);
    state.counters["flight_move_us"] = MicrosPerMove(plain, walks);
    state.counters["move_us"] = MicrosPerMove(map, walks);
  }
}

}  // namespace airlane
