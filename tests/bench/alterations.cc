#include "tests/bench/alterations.h"

#include <fstream>
#include <numbers>
#include <thread>

#include "client/sdk/game_loop.h"
#include "engine/search/pathfinder.h"
#include "tests/bench/timing.h"
#include "tests/e2e/live_server.h"
#include "tests/support/altered.h"

namespace airlane {
namespace {

constexpr double kWorldSide = 16'384;
constexpr int kTownsAcross = 8;

double HeightAt(double x, double z) {
  // The hills flatten out at the towns.
  const auto wave = [](double along) {
    return 1 +
           std::cos(along * 2 * std::numbers::pi * kTownsAcross / kWorldSide);
  };
  return 45 * std::max(0.0, wave(x) + wave(z) - 0.3) *
         (1 + 0.4 * std::sin(x / 310) * std::sin(z / 270));
}

Vec3 TownAt(int column, int row) {
  return Vec3(column + 0.5, 0, row + 0.5) * (kWorldSide / kTownsAcross);
}

// Four walls and a roof, with a door 2 wide and 3 high.
void AddHouse(Level& level, const Vec3& corner, double height) {
  const auto wall = [&](const Vec3& lo, const Vec3& hi) {
    AddBoxMesh(level, corner + lo, corner + hi);
  };
  wall({0, 0, 0}, {5, height, 0.3});
  wall({7, 0, 0}, {12, height, 0.3});
  wall({5, 3, 0}, {7, height, 0.3});
  wall({0, 0, 11.7}, {12, height, 12});
  wall({0, 0, 0}, {0.3, height, 12});
  wall({11.7, 0, 0}, {12, height, 12});
  wall({0, height, 0}, {12, height + 0.3, 12});
}

// Hills in cells of 32 m, and 64 towns of 64 houses.
Level VastLevel(BakeOptions& options) {
  constexpr int kCell = 32;
  Level level;
  const auto ground = [](int x, int z) { return Vec3(x, HeightAt(x, z), z); };
  for (int x = 0; x < kWorldSide; x += kCell) {
    for (int z = 0; z < kWorldSide; z += kCell) {
      level.triangles.push_back(
          {{ground(x, z), ground(x, z + kCell), ground(x + kCell, z)}});
      level.triangles.push_back({{ground(x + kCell, z), ground(x, z + kCell),
                                  ground(x + kCell, z + kCell)}});
    }
  }
  for (int town = 0; town < kTownsAcross * kTownsAcross; ++town) {
    const Vec3 center = TownAt(town % kTownsAcross, town / kTownsAcross);
    for (int house = 0; house < 64; ++house) {
      AddHouse(level,
               center + Vec3(glm::ivec3(house % 8, 0, house / 8) * 20) -
                   Vec3(76, 0, 76),
               5 + (house * 7 + town) % 16);
    }
    options.plan.volumes.push_back(
        {absl::StrCat("town-", town),
         {center - Vec3(96, 2, 96), center + Vec3(96, 30, 96)},
         0.25});
  }
  options.plan.gap_voxel_size = 4;
  options.bounds = {{0, -8, 0}, {kWorldSide, 504, kWorldSide}};
  return level;
}

double PeakMegabytes(const std::string& process) {
  std::ifstream status("/proc/" + process + "/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

// From inside a house on the west edge to a street on the east edge.
void AddTravellers(WorldLink& link, AgentId count) {
  for (AgentId agent = 0; agent < count; ++agent) {
    const int row = static_cast<int>(agent) % kTownsAcross;
    const int house = static_cast<int>(agent) / kTownsAcross;
    const Vec3 place =
        Vec3(glm::ivec3(house % 8, 0, house / 8) * 20) + Vec3(-70, 2, -70);
    link.AddAgent(agent, TownAt(0, row) + place,
                  {.max_speed = 60, .max_acceleration = 60});
    link.Order(agent,
               MoveTo{TownAt(kTownsAcross - 1, (row + 1) % kTownsAcross) +
                      place + Vec3(10, 0, 0)});
  }
}

}  // namespace

void MeasureAlterations(const Trial& trial) {
  const double voxel = trial.map->grid().voxel_size();
  const double radius = trial.map->layers()[0].radius();
  World world(trial.map);
  Mean hole;
  for (const Path& path : trial.paths) {
    // A corner of a path is at a wall.
    if (path.points.size() < 3 || hole.count == 200) continue;
    hole.Add(MicrosOf([&] {
      world.Apply(AddHole{"hole", Sphere{10 * voxel}, {path.points[1]}})
          .value();
    }));
    world.Apply(RemoveHole{"hole"}).value();
  }
  trial.figures["hole_us"] = hole.value();

  const MapPtr ship =
      Bake(ShipLevel(), {.voxel_size = voxel, .radii = {radius}}).value();
  World sky(Bake({}, {.voxel_size = voxel,
                      .radii = {radius},
                      .bounds = Aabb{Vec3(-200), Vec3(200)}})
                .value());
  const Rotation turned{0.1, 0.3, 0.1, 0.9};
  trial.figures["place_still_ship_us"] = MicrosOf([&] {
    sky.Apply(PartOf("ship", ship, {Vec3(0), turned})).value();
  });
  sky.Apply(PartOf("ship", ship, {}, true)).value();
  Mean move;
  Mean search;
  Pathfinder pathfinder;
  trial.figures["first_search_into_ship_us"] = MicrosOf(pathfinder.Find(
      *sky.snapshot(), {.start = {50, 20, -90}, .goal = {20, 0, -4}}));
  for (int step = 0; step < 300; ++step) {
    const Pose pose{{step / 3.0, 0, 0}, {0.1, step / 300.0, 0.1, 0.9}};
    move.Add(MicrosOf([&] {
      sky.Apply(MovePart{"ship", pose.position, pose.rotation}).value();
    }));
    search.Add(MicrosOf(pathfinder.Find(
        *sky.snapshot(), {.start = {50, 20, -90},
                          .goal = RigidFrame(pose).ToWorld(Vec3(20, 0, -4))})));
  }
  trial.figures["move_ship_us"] = move.value();
  trial.figures["search_into_ship_us"] = search.value();
}

void MeasureStreaming(benchmark::State& state) {
  constexpr AgentId kAgents = 500;
  constexpr size_t kMostTicks = 60'000;
  for ([[maybe_unused]] const auto once : state) {
    BakeOptions options{.voxel_size = 0.25, .radii = {0.5}};
    const Level level = VastLevel(options);
    std::optional<TiledLevel> tiled;
    state.counters["bake_s"] =
        MicrosOf([&] { tiled.emplace(level, options, 1024); }) / 1e6;
    state.counters["bake_MB"] = PeakMegabytes("self");

    LiveServer server;
    Client& client = server.client();
    const MapInfo map =
        client.UploadMapFile("vast", tiled.value().path).value();
    for (const TileInfo& tile : map.tiles) {
      state.counters["all_tiles_MB"] +=
          static_cast<double>(tile.memory_bytes) / 1e6;
    }
    client.CreateWorld("vast", "vast").value();
    GameLoop loop(client);
    WorldLink& link = loop.Join("vast");
    link.Update(SetStreaming());
    AddTravellers(link, kAgents);
    std::vector<double> ticks;
    std::vector<double> quiet_ticks;  // Those with no search.
    for (size_t arrived = 0; arrived < kAgents && ticks.size() < kMostTicks;) {
      const Instant due = Instant::clock::now() + std::chrono::milliseconds(4);
      ticks.push_back(MicrosOf([&] {
        link.StepAgents(1.0 / 30);
        for (link.Flush(); !link.settled();) {
          loop.WaitUntil(Instant::clock::now() + std::chrono::seconds(1));
        }
      }));
      for (const AgentReport& report : link.PollAgents()) {
        if (report.tick != 0 && report.searches == 0) {
          quiet_ticks.push_back(ticks.back());
        }
        arrived = static_cast<size_t>(std::ranges::count(
            report.poses, AgentState::kArrived, &AgentPose::state));
      }
      link.Poll();
      state.counters["arrived"] = static_cast<double>(arrived);
      std::this_thread::sleep_until(due);
    }
    ticks.erase(ticks.begin());  // It connects.
    state.counters["game_s"] = static_cast<double>(ticks.size()) / 30;
    state.counters["tiles_loaded"] = server.Metric(
        R"(airlane_obstacle_updates_total{operation="add_part"})");
    state.counters["tick_p50_us"] = Percentile(ticks, 0.5);
    state.counters["tick_p99_us"] = Percentile(ticks, 0.99);
    state.counters["tick_max_us"] = Percentile(ticks, 1);
    state.counters["quiet_tick_max_us"] = Percentile(quiet_ticks, 1);
    state.counters["server_MB"] =
        PeakMegabytes(std::to_string(server.process().id()));
  }
}

}  // namespace airlane
