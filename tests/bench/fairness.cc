#include "tests/bench/fairness.h"

#include <atomic>
#include <functional>
#include <stdexcept>
#include <thread>

#include "engine/base/limits.h"
#include "engine/base/machine.h"
#include "engine/base/status_macros.h"
#include "tests/bench/live_scenes.h"
#include "tests/bench/timing.h"
#include "tests/e2e/live_server.h"

namespace airlane {
namespace {

constexpr std::chrono::seconds kFairnessTurn(1);
constexpr std::chrono::milliseconds kPause(1);

using Call = std::function<absl::Status(Client&)>;

Call Asking(const PathRequest& request) {
  return [=](Client& client) {
    const auto reply = client.FindPath("heavy", request);
    return reply.ok() && reply->value.status == PathStatus::kInvalid
               ? absl::InvalidArgumentError(reply->value.message)
               : reply.status();
  };
}

// The heavy world has a wall that seals off the far half of the map.
std::vector<std::pair<std::string, Call>> HeavyCalls(const Trial& trial) {
  const Aabb& bounds = trial.map->grid().bounds();
  const double voxel = trial.map->grid().voxel_size();
  std::vector<Vec3> near;
  std::vector<Vec3> far;
  for (const Query& query : trial.subject.queries) {
    for (const Vec3& point : {query.start, query.goal}) {
      (point.x < bounds.center().x ? near : far).push_back(point);
    }
  }
  const auto repeated = [](const std::vector<Vec3>& points, size_t count) {
    std::vector<Vec3> many(count);
    for (size_t i = 0; i < count; ++i) many[i] = points[i % points.size()];
    return many;
  };
  const PathRequest plain{.start = near[0], .goal = near[1]};
  const auto with = [&](const auto& change) {
    PathRequest request = plain;
    change(request);
    return request;
  };
  const PathRequest tour =
      with([&](PathRequest& each) { each.via = repeated(near, 256); });
  const PathRequest sealed = with([&](PathRequest& each) {
    each.goal = far[0];
    each.other_goals = repeated(far, 255);
    each.allow_partial = true;
    each.goal_tolerance = 20 * voxel;
  });
  const PathRequest voxels = with([&](PathRequest& each) {
    each.via = tour.via;
    each.search = {.algorithm = Algorithm::kDijkstra, .graph = Graph::kVoxels};
  });
  const PathRequest zones = with([&](PathRequest& each) {
    each.via = tour.via;
    each.zone_costs = {{"dear", limits::kMultiplier}};
  });
  const PathRequest shaped = with([&](PathRequest& each) {
    each.via = tour.via;
    each.margin = 50 * voxel;
    each.curve.emplace();
  });
  const GroupRequest group{repeated(near, limits::kPathsPerBatch),
                           {.goal = far[0], .allow_partial = true}};
  const RandomPoints points{.count = limits::kRandomPoints,
                            .reach = RandomPoints::Reach{near[0], 1e6}};
  const std::vector<Route> routes(
      16, {repeated({near[0], near[0] + voxel / 8}, 8192)});
  Swarm swarm{.time_step = 1, .neighbours = limits::kNeighbours};
  for (const Vec3& point : repeated(near, limits::kSwarmAgents)) {
    swarm.agents.push_back({point, Vec3(0), Vec3(9), voxel / 4, 9});
  }
  const auto moves = std::make_shared<std::atomic<int>>();

  return {
      {"sealed", Asking(sealed)},
      {"voxels", Asking(voxels)},
      {"zones", Asking(zones)},
      {"shaped", Asking(shaped)},
      {"forbid",
       [=](Client& client) {
         const Vec3 place = bounds.center() + voxel * (++*moves % 50);
         AIRLANE_RETURN_IF_ERROR(
             client.Apply("heavy", MoveZone{"vast", place}).status());
         PathRequest request = plain;
         request.forbidden_zones = {"vast"};
         return Asking(request)(client);
       }},
      {"group",
       [=](Client& client) {
         return client.FindGroupPaths("heavy", group).status();
       }},
      {"points",
       [=](Client& client) { return client.Query("heavy", points).status(); }},
      {"check",
       [=](Client& client) {
         return client.CheckPaths("heavy", routes).status();
       }},
      {"avoid",
       [=](Client& client) { return client.Avoid("heavy", swarm).status(); }}};
}

void Furnish(const Trial& trial, Client& client) {
  const Aabb& bounds = trial.map->grid().bounds();
  Vec3 wall = 2.0 * bounds.size();
  wall.x = 2 * trial.map->grid().voxel_size();
  std::vector<Edit> edits = {
      AddObstacle{"wall", Cuboid{wall}, {bounds.center()}},
      AddZone{"vast", Sphere{MinComponent(bounds.size()) / 2}, {}, {"vast"}}};
  for (const AddObstacle& sphere : SpheresOnPaths(trial, 1000, 4, 16)) {
    edits.emplace_back(
        AddZone{sphere.name, sphere.shape, sphere.pose, {"dear"}});
  }
  client.ApplyBatch("heavy", edits).value();
}

}  // namespace

void MeasureFairness(const Trial& trial) {
  LiveServer server;
  server.Host("quiet", trial.map);
  server.client().CreateWorld("heavy", "quiet", /*ephemeral=*/true).value();
  Furnish(trial, server.client());
  Client heavy(server.address(), {.timeout = kFairnessTurn, .retry_time = {}});

  for (const auto& kind : HeavyCalls(trial)) {
    std::atomic<bool> refused = false;
    std::vector<double> micros;
    {
      std::vector<std::jthread> senders(static_cast<size_t>(UsableCores()) + 1);
      for (std::jthread& sender : senders) {
        sender = std::jthread([&](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            const absl::Status status = kind.second(heavy);
            if (absl::IsInvalidArgument(status)) refused = true;
          }
        });
      }
      const auto end = std::chrono::steady_clock::now() + kFairnessTurn;
      for (size_t i = 0; std::chrono::steady_clock::now() < end; ++i) {
        const Query& query =
            trial.subject.queries[i % trial.subject.queries.size()];
        micros.push_back(MicrosOf([&] {
          server.client().FindPath("quiet", {query.start, query.goal}).value();
        }));
        std::this_thread::sleep_for(kPause);
      }
    }
    if (refused) throw std::runtime_error(kind.first + " is not a legal call");
    trial.figures["beside_" + kind.first + "_p99_us"] =
        Percentile(micros, 0.99);
  }
}

}  // namespace airlane
