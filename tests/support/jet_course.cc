#include "tests/support/jet_course.h"

#include <numbers>
#include <queue>

namespace airlane {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

// The standard's distributions differ between libraries.
double Between(std::mt19937& random, double least, double most) {
  return least + (most - least) * static_cast<double>(random()) * 0x1p-32;
}

glm::dvec2 Towards(double angle) { return {std::cos(angle), std::sin(angle)}; }

}  // namespace

JetCourse JetCourse::Towers() {
  JetCourse course;
  std::mt19937 random(7);
  std::vector<std::pair<Point, double>> towers;
  for (int i = 0; i < 64; ++i) {
    const Point center = Point(glm::ivec2(i % 8, i / 8)) * 110.0 + 65.0;
    const double reach = Between(random, 35, 60) / std::numbers::sqrt2;
    const double angle = Between(random, 0, kFullTurn);
    for (int side = 0; side < 4; ++side) {
      course.AddWall(
          center + Towards(angle + side * kFullTurn / 4) * reach,
          center + Towards(angle + (side + 1) * kFullTurn / 4) * reach);
    }
    towers.emplace_back(center, reach);
  }
  while (course.places_.size() < 1000) {
    const Point place{Between(random, 60, kSide - 60),
                      Between(random, 60, kSide - 60)};
    if (std::ranges::all_of(towers, [&](const auto& tower) {
          return glm::distance(place, tower.first) > tower.second + 8;
        })) {
      course.places_.push_back(place);
    }
  }
  course.Finish();
  return course;
}

JetCourse JetCourse::Canyon() {
  JetCourse course;
  std::mt19937 random(8);
  Point middle(0, 180);
  std::array<Point, 2> last{};
  for (double along = 0; middle.x < kSide - 20; along += 10) {
    const double heading = 0.3 + 1.55 * std::sin(along / 125);
    middle += Towards(heading) * 10.0;
    const Point across =
        Towards(heading + kFullTurn / 4) * (45 + 10 * std::sin(along / 83));
    const std::array banks = {middle + across, middle - across};
    for (size_t side = 0; side < 2 && along > 0; ++side) {
      course.AddWall(last[side], banks[side]);
    }
    last = banks;
    if (middle.x > 80 && middle.x < kSide - 100) {
      course.places_.push_back(middle + across * Between(random, -0.6, 0.6));
    }
  }
  course.Finish();
  return course;
}

void JetCourse::AddWall(const Point& from, const Point& to) {
  AddQuad(level_, {from.x, 0, from.y}, {to.x - from.x, 0, to.y - from.y},
          {0, kHeight, 0});
  const glm::ivec2 low(glm::max(glm::min(from, to) - kJetRadius - 1.0, 0.0));
  const glm::ivec2 high(
      glm::min(glm::max(from, to) + kJetRadius + 1.0, kSide - 1.0));
  for (int x = low.x; x <= high.x; ++x) {
    for (int z = low.y; z <= high.y; ++z) {
      const Point point(x + 0.5, z + 0.5);
      const double share = std::clamp(
          glm::dot(point - from, to - from) / glm::dot(to - from, to - from),
          0.0, 1.0);
      if (glm::distance(point, from + (to - from) * share) < kJetRadius) {
        blocked_[static_cast<size_t>(x) * kSide + static_cast<size_t>(z)] =
            true;
      }
    }
  }
}

void JetCourse::Finish() {
  map_ = Bake(std::move(level_),
              {.voxel_size = 2,
               .radii = {kJetRadius},
               .bounds = Aabb{Vec3(0), {kSide, kHeight, kSide}}})
             .value();
}

bool JetCourse::IsBlocked(const Point& point) const {
  return std::min(point.x, point.y) < kJetRadius ||
         std::max(point.x, point.y) > kSide - kJetRadius ||
         blocked_[static_cast<size_t>(point.x) * kSide +
                  static_cast<size_t>(point.y)];
}

std::vector<PathRequest> JetCourse::Trips(size_t count, unsigned seed) const {
  std::mt19937 random(seed);
  std::vector<PathRequest> trips;
  while (trips.size() < count) {
    const Point from = places_[random() % places_.size()];
    const Point to = places_[random() % places_.size()];
    const Point velocity = Towards(Between(random, 0, kFullTurn)) * 40.0;
    if (glm::distance(from, to) < 150) continue;
    trips.push_back({.start = {from.x, kHeight / 2, from.y},
                     .goal = {to.x, kHeight / 2, to.y},
                     .curve = Jet({velocity.x, 0, velocity.y})});
  }
  return trips;
}

std::optional<double> JetCourse::TwinLength(const PathRequest& trip) const {
  constexpr int kHeadings = 48;
  constexpr int kCell = 4;
  constexpr size_t kCells = kSide / kCell + 1;
  constexpr int kSubsteps = 4;
  const CurveRequest jet = trip.curve.value();
  const double turn = kFullTurn / kHeadings;
  const double step = turn * jet.turn_radius.value();
  const double first = std::atan2(jet.velocity.z, jet.velocity.x);
  const Point goal(trip.goal.x, trip.goal.z);

  struct State {
    double estimate;
    double flown;
    Point point;
    int heading;
    bool operator<(const State& other) const {
      return estimate > other.estimate;
    }
  };
  std::priority_queue<State> open;
  std::vector<bool> closed(kCells * kCells * kHeadings);
  for (open.push({0, 0, {trip.start.x, trip.start.z}, 0}); !open.empty();) {
    const State state = open.top();
    open.pop();
    if (glm::distance(state.point, goal) < kCell) {
      return state.flown + glm::distance(state.point, goal);
    }
    const glm::vec<2, size_t> cell(state.point / double{kCell});
    auto is_closed = closed[(cell.x * kCells + cell.y) * kHeadings +
                            static_cast<size_t>(state.heading)];
    if (is_closed) continue;
    is_closed = true;
    for (const int side : {-1, 0, 1}) {
      Point point = state.point;
      bool is_clear = true;
      for (int i = 0; i < kSubsteps && is_clear; ++i) {
        point += Towards(first + turn * (state.heading +
                                         side * (i + 0.5) / kSubsteps)) *
                 (step / kSubsteps);
        is_clear = !IsBlocked(point);
      }
      const double flown = state.flown + step;
      if (is_clear) {
        open.push({flown + glm::distance(point, goal), flown, point,
                   (state.heading + side + kHeadings) % kHeadings});
      }
    }
  }
  return std::nullopt;
}

}  // namespace airlane
