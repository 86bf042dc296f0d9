#include "engine/search/timing/safe_intervals.h"

#include <queue>
#include <tuple>

#include "absl/container/inlined_vector.h"
#include "engine/search/timing/roadmap.h"

namespace airlane {
namespace {

// The weight of the estimate, as in the search over boxes. It keeps the search
// from trying every lane far behind a place where it has to wait.
constexpr double kWeight = 2;

// What one test of a flight counts as in a request's budget.
constexpr uint32_t kExpansionsPerTest = 4;

// The search gives up once the bodies in its way have repeated this many times.
constexpr double kLaps = 3;

constexpr double kForEver = 1e9;  // In seconds.

class IntervalSearch {
 public:
  IntervalSearch(const Airspace& airspace, const Hazards& hazards,
                 const Path& plain, const Departure& departure,
                 const Encounter& first)
      : airspace_(airspace),
        hazards_(hazards),
        speed_(departure.speed),
        departure_(departure.time),
        width_(WidthFor(*first.body->timetable)),
        least_pause_(width_ / speed_ / 16),
        roadmap_(airspace, hazards, plain, width_) {
    blocker_ = first.body;
    Note(first, 0);
  }

  TimedWay Run(uint32_t budget) && {
    Arrive({0, 0}, stations().front().point, departure_, {});
    bool has_arrived = false;
    while (!has_arrived && !open_.empty() && expansions_ < budget &&
           !airspace_.interrupt()) {
      const Flight flight = open_.top();
      open_.pop();
      has_arrived = Try(flight) && flight.to.lane == 0 &&
                    flight.to.station + 1 == stations().size();
    }
    TimedWay way = WayTo(has_arrived ? static_cast<uint32_t>(states_.size() - 1)
                                     : BestRefuge());
    way.expansions = std::min(expansions_, budget);
    way.blocker = has_arrived ? nullptr : blocker_;
    return way;
  }

 private:
  using Spot = Roadmap::Spot;

  // A flight that may be tried: from a state, at a time, to a place.
  struct Flight {
    double priority = 0;
    uint32_t from = 0;
    Spot to{};
    double departure = 0;
    bool is_clear_of_walls = false;

    bool operator<(const Flight& other) const {
      return std::tuple(other.priority, from, other.to.id()) <
             std::tuple(priority, other.from, to.id());
    }
  };

  struct State {
    Spot spot;
    Vec3 point;
    double arrival;
    double safe_until;
    Flight by;
  };

  const std::vector<Roadmap::Station>& stations() const {
    return roadmap_.stations();
  }

  double WidthFor(const Timetable& body) const {
    const Separation& separation = hazards_.separation;
    return std::max(airspace_.map().grid().voxel_size(),
                    1.2 * (body.half_width() + separation.radius +
                           separation.seconds * body.top_speed()));
  }

  // Extends the search's horizon to cover the body. The one to blame for a
  // failure is the one that was met farthest along.
  void Note(const Encounter& met, uint32_t station) {
    const double own = departure_ - met.body->delay;
    const double lap = met.body->timetable->RepeatsAfter(own) - own;
    horizon_ = std::max(
        horizon_,
        departure_ +
            kLaps * (lap +
                     (stations().front().distance_left + 8 * width_) / speed_));
    if (station > blocked_station_) {
      std::tie(blocker_, blocked_station_) = std::pair(met.body, station);
    }
  }

  void Push(Flight flight) {
    const State& from = states_[flight.from];
    if (flight.departure >= std::min(from.safe_until, horizon_)) return;
    const Vec3 to = roadmap_.NominalPointOf(flight.to);
    const Roadmap::Station& station = stations()[flight.to.station];
    const double left =
        station.distance_left + glm::distance(to, station.point) / 4;
    flight.priority = flight.departure +
                      (glm::distance(from.point, to) + kWeight * left) / speed_;
    open_.push(flight);
  }

  // Returns whether the flight has made a new state. It is queued again for the
  // next time at which it might make one.
  bool Try(Flight flight) {
    const State from = states_[flight.from];
    const std::optional<Vec3> to = roadmap_.PointOf(flight.to);
    expansions_ += kExpansionsPerTest;
    if (!to) return false;
    const double seconds = glm::distance(from.point, *to) / speed_;
    const double arrival = flight.departure + seconds;
    const auto retry_at = [&](double time) {
      Flight later = flight;
      later.departure = std::max(time, flight.departure) + least_pause_;
      if (later.departure > flight.departure) Push(later);
    };
    for (const uint32_t visit : visits_[flight.to.id()]) {
      const State& known = states_[visit];
      if (arrival < known.arrival - 8 * least_pause_ ||
          arrival > known.safe_until) {
        continue;
      }
      retry_at(known.safe_until - seconds);
      return false;
    }
    const bool is_on_path = from.spot.lane == 0 && flight.to.lane == 0;
    if (!is_on_path && !flight.is_clear_of_walls &&
        !roadmap_.IsClear(from.point, *to)) {
      return false;
    }
    flight.is_clear_of_walls = true;
    if (const auto met =
            hazards_.FirstOn({from.point, flight.departure}, {*to, arrival})) {
      Note(*met, flight.to.station);
      retry_at(flight.departure +
               met->body->timetable->PauseAfter(
                   met->own_time(), flight.departure - from.arrival));
      return false;
    }
    Arrive(flight.to, *to, arrival, flight);
    retry_at(states_.back().safe_until - seconds);
    return true;
  }

  void Arrive(const Spot& spot, const Vec3& point, double time,
              const Flight& by) {
    const auto met = hazards_.FirstOn({point, time}, {point, time + kForEver});
    const auto state = static_cast<uint32_t>(states_.size());
    states_.push_back({spot, point, time, met ? met->time : kInfinity, by});
    visits_[spot.id()].push_back(state);
    roadmap_.ForEachNeighbour(spot, [&](const Spot& next) {
      Push({.from = state, .to = next, .departure = time});
    });
  }

  uint32_t BestRefuge() const {
    const auto best =
        std::ranges::max_element(states_, {}, [](const State& state) {
          return std::tuple(state.safe_until == kInfinity, state.spot.station,
                            state.spot.lane == 0, -state.arrival);
        });
    return static_cast<uint32_t>(best - states_.begin());
  }

  // Whether the way must keep the state's point, even if it does not wait
  // there.
  bool IsFixed(const State& state) const {
    return state.spot.lane == 0 && stations()[state.spot.station].is_corner;
  }

  // Whether one straight flight can replace the states from `first` to `last`.
  // It keeps their times, so where it is shorter, it is slower.
  bool CanSkip(std::span<const State> states) const {
    const State& first = states.front();
    const State& last = states.back();
    const bool is_on_path = std::ranges::all_of(
        states, [](const State& state) { return state.spot.lane == 0; });
    const double departure = states[1].by.departure;
    if (is_on_path &&
        last.arrival - departure <=
            (1 + 1e-9) * glm::distance(first.point, last.point) / speed_) {
      return true;
    }
    return (is_on_path || roadmap_.IsClear(first.point, last.point)) &&
           !hazards_.FirstOn({first.point, departure},
                             {last.point, last.arrival});
  }

  TimedWay WayTo(uint32_t end) const {
    std::vector<State> states = {states_[end]};
    for (uint32_t at = end; at != 0; at = states_[at].by.from) {
      states.push_back(states_[states_[at].by.from]);
    }
    std::ranges::reverse(states);

    TimedWay way;
    uint32_t unvisited =
        0;  // The first station whose via points are still to come.
    const auto add = [&](const State& state, double time) {
      if (IsFixed(state) && state.spot.station >= unvisited) {
        way.via_indices.insert(way.via_indices.end(),
                               stations()[state.spot.station].vias,
                               static_cast<uint32_t>(way.points.size()));
        unvisited = state.spot.station + 1;
      }
      way.points.push_back(state.point);
      way.times.push_back(time);
    };
    const auto waits_at = [&](size_t i) {
      return states[i + 1].by.departure > states[i].arrival;
    };
    add(states[0], departure_);
    for (size_t at = 0; at + 1 < states.size();) {
      if (waits_at(at)) add(states[at], states[at + 1].by.departure);
      size_t next = at + 1;
      while (next + 1 < states.size() && !IsFixed(states[next]) &&
             !waits_at(next) &&
             CanSkip(std::span(states).subspan(at, next + 2 - at))) {
        ++next;
      }
      at = next;
      add(states[at], states[at].arrival);
    }
    if (way.points.size() == 1) add(states[0], departure_);
    return way;
  }

  const Airspace& airspace_;
  const Hazards& hazards_;
  const double speed_;
  const double departure_;
  const double width_;
  const double least_pause_;
  Roadmap roadmap_;

  std::vector<State> states_;
  absl::flat_hash_map<uint32_t, absl::InlinedVector<uint32_t, 2>>
      visits_;  // States, by place.
  std::priority_queue<Flight> open_;
  double horizon_ = -kInfinity;
  uint32_t expansions_ = 0;
  const ScheduledBody* blocker_ = nullptr;
  uint32_t blocked_station_ = 0;
};

}  // namespace

TimedWay FindSafeWay(const Airspace& airspace, const Hazards& hazards,
                     const Path& plain, const Departure& departure,
                     const Encounter& first, uint32_t budget) {
  return IntervalSearch(airspace, hazards, plain, departure, first).Run(budget);
}

}  // namespace airlane
