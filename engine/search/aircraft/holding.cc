#include "engine/search/aircraft/holding.h"

#include <queue>
#include <tuple>

#include "engine/search/aircraft/state_cells.h"

namespace airlane {
namespace {

// The most steps that the two searches take.
constexpr uint32_t kStepsToGoOn = 300;
constexpr uint32_t kStepsToCircle = 2000;

// A holding circle must miss the hazards for this many laps.
constexpr int kLapsChecked = 2;

// Limits on waiting: the places along one flight, the states that are tried for
// each of those, and the laps at one.
constexpr int kMostWaits = 8;
constexpr int kStatesTried = 4;
constexpr int kMostLaps = 256;

// Visits the circles from a state that clear the walls, the tightest first,
// until `visit` returns true. Returns whether it did.
bool AnyCircleFrom(const Clearway& way, const FlightState& state,
                   absl::FunctionRef<bool(const Flight&)> visit) {
  const GridPoint side = way.airframe.SideOf(state.direction);
  Flight circle;
  for (const double scale : {1.0, -1.0, 1.2, -1.2, 1.45, -1.45}) {
    circle = {state};
    if (way.airframe.FlyCircle(scale > 0 ? side : -side,
                               std::abs(scale) * way.airframe.radius(),
                               circle) &&
        way.With(nullptr).Allows(circle) && visit(circle)) {
      return true;
    }
  }
  return false;
}

double DurationOf(const Flight& flight) {
  return flight.back().time - flight.front().time;
}

// A best-first search over steps, until `finish` accepts a state. With
// `depth_first`, it prefers the states that have flown farthest.
WayOn Explore(const Clearway& way, const FlightState& from, bool depth_first,
              uint32_t most_steps,
              absl::FunctionRef<bool(const FlightState&)> finish) {
  struct Node {
    FlightState state;
    size_t parent;
    uint32_t crowding = 0;
  };
  const Airframe& airframe = way.airframe;
  std::vector<Node> nodes = {{from, 0}};
  using Entry = std::pair<double, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto push = [&](size_t i) {
    const FlightState& state = nodes[i].state;
    const double pitch = std::abs(glm::dot(state.direction, airframe.up()));
    open.emplace((depth_first ? -1 : 0.5) * state.flown / airframe.step() +
                     2 * (nodes[i].crowding + pitch) +
                     0.1 * state.curvature * airframe.radius(),
                 i);
  };
  StateCells cells(airframe);
  WayOn result;
  size_t best = 0;
  bool is_done = false;
  for (push(0); !is_done && !open.empty() && result.steps < most_steps;) {
    const size_t i = open.top().second;
    open.pop();
    const FlightState state = nodes[i].state;
    if (cells.IsTaken(state, 0)) continue;
    if (const uint32_t crowding = cells.Crowding(state, 0);
        crowding > nodes[i].crowding) {
      nodes[i].crowding = crowding;
      push(i);
      continue;
    }
    if (i > 0 && !way.Allows(nodes[nodes[i].parent].state, state)) continue;
    cells.Take(state, 0);
    ++result.steps;
    is_done = finish(state);
    if (is_done || state.flown > nodes[best].state.flown) best = i;
    airframe.ForEachStep(state, [&](const FlightState& next) {
      nodes.push_back({next, i});
      push(nodes.size() - 1);
    });
  }
  for (; best > 0; best = nodes[best].parent) {
    result.flight.push_back(nodes[best].state);
  }
  result.flight.push_back(from);
  std::ranges::reverse(result.flight);
  result.is_dead_end = !is_done && (depth_first || open.empty());
  return result;
}

// Divides the long pieces, so that there are many states to circle from.
Flight WithShortPieces(const Flight& flight, double longest) {
  Flight divided = {flight.front()};
  for (Flight rest(flight.rbegin(), flight.rend() - 1); !rest.empty();) {
    const FlightState& from = divided.back();
    const FlightState to = rest.back();
    if (to.flown - from.flown > longest) {
      rest.push_back(Halfway(from, to, ArcMiddle(from, to).heading));
    } else {
      divided.push_back(to);
      rest.pop_back();
    }
  }
  return divided;
}

// Some laps of a circle, and how far the flight then gets.
struct Wait {
  size_t state = 0;
  Flight circle{};
  int laps = 0;
  size_t reach = 0;  // The state before the next encounter, or the last state.

  double delay() const { return laps == 0 ? 0 : laps * DurationOf(circle); }
};

// The wait that gets the flight farthest past `met`, and among those the
// shortest.
Wait BestWait(const Clearway& way, const Flight& flight, const Encounter& met) {
  const double longest =
      3 * (met.body->timetable->RepeatsAfter(met.own_time()) - met.own_time());
  Wait best{.reach = met.segment};
  int tried = 0;
  for (size_t state = met.segment + 1;
       state-- > 0 && tried < kStatesTried && !way.airspace.interrupt();) {
    bool has_circled = false;
    AnyCircleFrom(way, flight[state], [&](const Flight& circle) {
      const double lap = DurationOf(circle);
      for (int laps = 1; laps <= kMostLaps && (laps - 1) * lap <= longest;
           ++laps) {
        if ((best.reach + 1 == flight.size() && laps * lap >= best.delay()) ||
            way.FirstEncounter(circle, (laps - 1) * lap)) {
          break;
        }
        has_circled = true;
        const auto next =
            way.FirstEncounter(std::span(flight).subspan(state), laps * lap);
        const size_t reach = next ? state + next->segment : flight.size() - 1;
        if (std::pair(reach, -laps * lap) >
            std::pair(best.reach, -best.delay())) {
          best = {state, circle, laps, reach};
        }
      }
      return false;
    });
    tried += has_circled ? 1 : 0;
  }
  return best;
}

}  // namespace

WayOn FindWayOn(const Clearway& way, const FlightState& from, double length) {
  return Explore(way, from, /*depth_first=*/true, kStepsToGoOn,
                 [&](const FlightState& state) {
                   return state.flown - from.flown >= length;
                 });
}

WayOn FindHoldingCircle(const Clearway& way, const FlightState& from) {
  Flight found;
  const auto keep = [&](const Flight& circle) {
    for (int lap = 0; lap < kLapsChecked; ++lap) {
      if (way.FirstEncounter(circle, lap * DurationOf(circle))) return false;
    }
    found = circle;
    return true;
  };
  WayOn result = Explore(
      way, from, /*depth_first=*/false, kStepsToCircle,
      [&](const FlightState& state) {
        return std::abs(glm::dot(state.direction, way.airframe.up())) < 1e-6 &&
               AnyCircleFrom(way, state, keep);
      });
  if (!found.empty()) {
    result.circle = result.flight.size() - 1;
    result.flight.insert(result.flight.end(), found.begin() + 1, found.end());
  }
  return result;
}

bool WaitByCircling(const Clearway& way, Flight& flight) {
  flight = WithShortPieces(
      flight, std::max(2 * way.airframe.step(), flight.back().flown / 256));
  for (int waits = 0;
       const std::optional<Encounter> met = way.FirstEncounter(flight);
       ++waits) {
    if (waits == kMostWaits) return false;
    const Wait wait = BestWait(way, flight, *met);
    if (wait.laps == 0) return false;
    const auto rest = flight.begin() + static_cast<ptrdiff_t>(wait.state) + 1;
    Flight longer(flight.begin(), rest);
    const auto add = [&](FlightState state, int laps) {
      state.time += laps * DurationOf(wait.circle);
      state.flown +=
          laps * (wait.circle.back().flown - wait.circle.front().flown);
      longer.push_back(state);
    };
    for (int lap = 0; lap < wait.laps; ++lap) {
      for (size_t i = 1; i < wait.circle.size(); ++i) add(wait.circle[i], lap);
    }
    std::for_each(rest, flight.end(),
                  [&](const FlightState& state) { add(state, wait.laps); });
    flight = std::move(longer);
  }
  return true;
}

}  // namespace airlane
