#include "engine/search/aircraft/heading_search.h"

#include <queue>

#include "engine/search/aircraft/arrivals.h"
#include "engine/search/aircraft/state_cells.h"
#include "engine/search/reuse/route_tree.h"

namespace airlane {
namespace {

constexpr double kEstimateWeight = 1.5;

// A state's priority grows by this many steps, times the cube of the expansions
// in its coarse cell. It must grow fast, or an aircraft that has to fly far
// away to turn round would first try every state near its start.
constexpr double kCrowdingCost = 6;

// Within this many turn radii of a leg's end, states try to reach it even if
// they do not see it.
constexpr double kFinishRange = 4;

// How many more steps the search takes, after its first arrival, to find one
// that is cheaper or that the aircraft can go on from.
constexpr uint32_t kPatience = 400;

// After this many steps, the search asks whether the goal can be approached at
// all. If not, it stops after kPatience more.
constexpr uint32_t kStepsBeforeDoubt = 200;

// A plain search counts as this many steps.
constexpr uint32_t kStepsPerRoute = 4;

// About how much longer a flight gets if it must first turn between two
// directions: the radius times (angle - sine).
double TurnCost(const GridPoint& from, const GridPoint& to, double radius) {
  const double x = std::max(0.0, 1 - glm::dot(from, to));
  return radius * 0.5 * x * std::sqrt(x) * (1 + x * x / 4);
}

class HeadingSearch {
 public:
  HeadingSearch(const Clearway& way, const Mission& mission)
      : way_(way),
        airframe_(way.airframe),
        mission_(mission),
        cells_(airframe_),
        arrivals_(way, mission.legs.back().back(), mission.must_circle) {
    for (const Line& route : mission.legs) {
      Leg& leg = legs_.emplace_back(
          Leg{{way.airspace.tree, way.airspace.zone_costs, route.back()}});
      leg.first = leg.routes.Add(route);
    }
    for (size_t i = legs_.size() - 1; i > 0; --i) {
      legs_[i - 1].beyond =
          legs_[i].beyond + way.airspace.zone_costs.CostOf(mission.legs[i]);
    }
  }

  Sortie Run(uint32_t most_steps) && {
    Seed();
    while (!open_.empty() && steps() < std::min(most_steps, give_up_at_) &&
           !(arrival_.can_go_on &&
             nodes_[arrival_.node].cost <= open_.top().first) &&
           !way_.airspace.interrupt()) {
      const uint32_t node = open_.top().second;
      open_.pop();
      if (Settle(node)) Expand(node);
      if (steps() >= kStepsBeforeDoubt && !has_doubted_) Doubt();
    }
    using Outcome = Sortie::Outcome;
    if (arrival_.node != kNone &&
        (arrival_.can_go_on || !mission_.must_circle)) {
      return {Outcome::kArrived, FlightTo(arrival_.node), steps()};
    }
    const Outcome outcome = arrival_.node != kNone ? Outcome::kNoWayOn
                            : open_.empty()        ? Outcome::kNoWay
                            : give_up_at_ != kNone ? Outcome::kNoApproach
                                                   : Outcome::kOutOfSteps;
    return {outcome, FlightTo(NearestThatGoesOn()), steps()};
  }

 private:
  static constexpr uint32_t kNone = ~uint32_t{0};

  struct Leg {
    RouteTree routes;
    RouteTree::Corner first = 0;
    double beyond = 0;  // The cost of the later legs.
  };

  // Testing a state's piece, and finding its corner, wait until it is popped.
  struct Node {
    FlightState state;
    uint32_t parent = kNone;
    uint32_t leg = 0;
    RouteTree::Corner corner = 0;
    double cost = 0;
    double estimate = 0;
    uint32_t crowding = 0;
    bool is_tested = false;
    bool has_own_corner = false;
  };

  uint32_t steps() const { return steps_ + arrivals_.steps(); }
  bool IsOnLastLeg(const Node& node) const {
    return node.leg + 1 == legs_.size();
  }

  RouteTree::Mark AimOf(const Node& node) const {
    return legs_[node.leg].routes.Ahead(
        node.state.point, node.corner,
        std::max(airframe_.radius(), airframe_.step()));
  }

  double Estimate(const Node& node, const RouteTree::Mark& aim) const {
    const FlightState& state = node.state;
    const Leg& leg = legs_[node.leg];
    const GridPoint to_end =
        leg.routes.at(RouteTree::kRoot).point - state.point;
    const GridPoint bearing = UnitOrZero(aim.point - state.point);
    double estimate =
        std::max(leg.routes.CostVia(state.point, aim),
                 airframe_.LengthToRise(glm::dot(to_end, airframe_.up())));
    const double radius =
        std::min(airframe_.RadiusAt(state.speed), 8 * airframe_.step());
    estimate += TurnCost(state.direction, bearing, radius);
    if (mission_.arrive_heading && IsOnLastLeg(node)) {
      estimate +=
          TurnCost(UnitOrZero(to_end), *mission_.arrive_heading, radius);
    }
    return estimate + leg.beyond;
  }

  double PriorityOf(const Node& node) const {
    const double crowding = node.crowding;
    return node.cost + kEstimateWeight * node.estimate +
           kCrowdingCost * airframe_.step() * crowding * crowding * crowding;
  }

  uint32_t Add(uint32_t parent, const FlightState& state) {
    const Node& from = nodes_[parent];
    nodes_.push_back({state, parent, from.leg, from.corner,
                      from.cost + state.flown - from.state.flown});
    return static_cast<uint32_t>(nodes_.size() - 1);
  }

  uint32_t Add(uint32_t parent, const Flight& flight) {
    for (size_t i = 1; i < flight.size(); ++i) parent = Add(parent, flight[i]);
    return parent;
  }

  void Open(uint32_t node, const RouteTree::Mark& aim) {
    nodes_[node].estimate = Estimate(nodes_[node], aim);
    nodes_[node].crowding =
        cells_.Crowding(nodes_[node].state, nodes_[node].leg);
    open_.emplace(PriorityOf(nodes_[node]), node);
  }

  void Seed() {
    Node start{.state = mission_.start,
               .corner = legs_[0].first,
               .is_tested = true,
               .has_own_corner = true};
    std::vector<GridPoint> directions = {start.state.direction};
    if (start.state.speed == 0) {
      directions = CompassPoints(airframe_);
      const GridPoint bearing = UnitOrZero(
          legs_[0].routes.at(start.corner).point - start.state.point);
      if (bearing != GridPoint(0)) {
        directions.push_back(airframe_.WithinPitch(bearing));
      }
    }
    for (const GridPoint& direction : directions) {
      start.state.direction = direction;
      nodes_.push_back(start);
      Open(static_cast<uint32_t>(nodes_.size() - 1), AimOf(start));
    }
  }

  // Tests the pieces that lead to the node, and gives it its true cost.
  bool Test(uint32_t index) {
    Node& node = nodes_[index];
    if (node.is_tested) return node.cost < kInfinity;
    node.is_tested = true;
    const Node& parent = nodes_[node.parent];
    node.cost = Test(node.parent) && way_.Allows(parent.state, node.state)
                    ? parent.cost + way_.CostOf(parent.state, node.state)
                    : kInfinity;
    return node.cost < kInfinity;
  }

  void FindCorner(Node& node) {
    RouteTree& routes = legs_[node.leg].routes;
    if (const auto corner = routes.CornerFor(node.state.point, node.corner)) {
      node.corner = *corner;
      return;
    }
    steps_ += kStepsPerRoute;
    const Line route = mission_.find_route(node.state.point,
                                           routes.at(RouteTree::kRoot).point);
    if (!route.empty()) node.corner = routes.Add(route);
  }

  // Does the work that was put off. Returns whether the node is still the best,
  // and otherwise drops it or queues it again.
  bool Settle(uint32_t index) {
    Node& node = nodes_[index];
    if (node.state.vias == 0 && cells_.IsTaken(node.state, node.leg)) {
      return false;
    }
    const auto is_put_off = [&] {
      const double priority = PriorityOf(node);
      if (open_.empty() ||
          priority <= open_.top().first + airframe_.step() / 4) {
        return false;
      }
      open_.emplace(priority, index);
      return true;
    };
    node.crowding = cells_.Crowding(node.state, node.leg);
    if (is_put_off() || !Test(index)) return false;
    if (std::exchange(node.has_own_corner, true)) return true;
    FindCorner(node);
    node.estimate = Estimate(node, AimOf(node));
    return !is_put_off();
  }

  void Expand(uint32_t index) {
    const Node node = nodes_[index];
    const FlightState& state = node.state;
    cells_.Take(state, node.leg);
    expanded_.push_back(index);
    ++steps_;
    TryToFinish(index);

    const RouteTree& routes = legs_[node.leg].routes;
    const RouteTree::Mark aim = AimOf(node);
    const auto open = [&](const FlightState& next) {
      if (!cells_.IsTaken(next, node.leg)) Open(Add(index, next), aim);
    };
    airframe_.ForEachStep(state, open);
    if (aim.point != state.point) {
      open(airframe_.StepTowards(state,
                                 glm::normalize(aim.point - state.point)));
    }

    // The run stops short of the corner, so that steps can start the next turn
    // early.
    const GridPoint corner = routes.at(node.corner).point;
    scratch_ = {state};
    if (!airframe_.TurnToFace(corner, scratch_)) return;
    const double run =
        glm::distance(scratch_.back().point, corner) - 2 * airframe_.radius();
    if (run < 2 * airframe_.step()) return;
    airframe_.FlyStraight(run, scratch_);
    Open(Add(index, scratch_), aim);
  }

  // Tries to fly straight to the end of the node's leg.
  void TryToFinish(uint32_t index) {
    const Node node = nodes_[index];
    const RouteTree& routes = legs_[node.leg].routes;
    const GridPoint end = routes.at(RouteTree::kRoot).point;
    const bool has_heading = IsOnLastLeg(node) && mission_.arrive_heading;
    const double distance = glm::distance(node.state.point, end);
    if (!has_heading &&
        (distance < kRounding ||
         (IsOnLastLeg(node) && mission_.is_near_goal(node.state.point)))) {
      Finish(index);
    }
    if (routes.at(node.corner).cost > airframe_.step() &&
        distance > kFinishRange * airframe_.radius()) {
      return;
    }

    const auto attempt = [&](const auto& target) {
      scratch_ = {node.state};
      if (!airframe_.FlyTo(target, scratch_) || !way_.Allows(scratch_)) return;
      const uint32_t last = Add(index, scratch_);
      for (auto i = static_cast<uint32_t>(last + 2 - scratch_.size());
           i <= last; ++i) {
        const Node& parent = nodes_[nodes_[i].parent];
        nodes_[i].cost =
            parent.cost + way_.CostOf(parent.state, nodes_[i].state);
        nodes_[i].is_tested = true;
      }
      Finish(last);
    };
    if (has_heading) {
      return attempt(
          Heading{end, mission_.arrive_heading.value_or(GridPoint(0))});
    }
    attempt(end);
    if (!IsOnLastLeg(node) || arrival_.can_go_on ||
        (arrival_.node == kNone && !has_doubted_)) {
      return;
    }
    std::vector<GridPoint> headings = arrivals_.GoodHeadings();
    std::ranges::stable_sort(headings, {}, [&](const GridPoint& heading) {
      return glm::dot(heading, node.state.point - end);
    });
    headings.resize(std::min<size_t>(headings.size(), 3));
    for (const GridPoint& heading : headings) attempt(Heading{end, heading});
  }

  // The node is at the end of its leg.
  void Finish(uint32_t index) {
    Node node = nodes_[index];
    if (!IsOnLastLeg(node)) {
      ++node.state.vias;
      node.corner = legs_[++node.leg].first;
      node.has_own_corner = true;
      if (cells_.IsTaken(node.state, node.leg)) return;
      nodes_.push_back(node);
      return Open(static_cast<uint32_t>(nodes_.size() - 1), AimOf(node));
    }
    const bool is_only_holding = mission_.must_circle && node.parent == kNone;
    const bool is_cheaper =
        arrival_.node == kNone || node.cost < nodes_[arrival_.node].cost;
    if ((node.state.speed > airframe_.cruise() && !is_only_holding) ||
        (arrival_.can_go_on && !is_cheaper)) {
      return;
    }
    if (arrival_.node == kNone) give_up_at_ = steps() + kPatience;
    const uint32_t spent = arrivals_.steps();
    // A heading that was asked for is kept, wherever it leads.
    const bool can_go_on = (mission_.arrive_heading && !mission_.must_circle) ||
                           arrivals_.CanGoOn(node.state);
    if (arrival_.node == kNone) give_up_at_ += arrivals_.steps() - spent;
    if (can_go_on || (is_cheaper && !arrival_.can_go_on)) {
      arrival_ = {index, can_go_on};
    }
  }

  void Doubt() {
    has_doubted_ = true;
    const Line& leg = mission_.legs.back();
    const double run_up = 2 * airframe_.radius();
    if (arrival_.node != kNone ||
        glm::distance(leg.front(), leg.back()) < run_up) {
      return;
    }
    if (!mission_.arrive_heading) arrivals_.GoodHeadings();
    const bool has_approach =
        mission_.arrive_heading
            ? arrivals_.CanApproach(*mission_.arrive_heading, run_up)
            : arrivals_.has_approach();
    if (!has_approach) give_up_at_ = steps() + kPatience;
  }

  // Among the states that seem nearest to the goal, one that the aircraft can
  // fly on from.
  uint32_t NearestThatGoesOn() {
    constexpr size_t kTried = 16;
    if (expanded_.empty()) return 0;
    std::ranges::stable_sort(expanded_, {},
                             [&](uint32_t i) { return nodes_[i].estimate; });
    uint32_t node = expanded_.front();
    for (size_t tried = 0; tried < kTried && nodes_[node].parent != kNone;
         ++tried) {
      if (arrivals_.CanGoOn(nodes_[node].state)) return node;
      node = nodes_[node].parent;
    }
    return mission_.must_circle ? node : expanded_.front();
  }

  Flight FlightTo(uint32_t node) const {
    Flight flight;
    for (; node != kNone; node = nodes_[node].parent) {
      flight.push_back(nodes_[node].state);
    }
    std::ranges::reverse(flight);
    return flight;
  }

  const Clearway& way_;
  const Airframe& airframe_;
  const Mission& mission_;
  std::vector<Leg> legs_;
  StateCells cells_;
  Arrivals arrivals_;

  std::vector<Node> nodes_;
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  std::vector<uint32_t> expanded_;
  Flight scratch_;

  struct {
    uint32_t node = kNone;
    bool can_go_on = false;
  } arrival_;
  uint32_t steps_ = 0;
  uint32_t give_up_at_ = kNone;
  bool has_doubted_ = false;
};

}  // namespace

Sortie SearchHeadings(const Clearway& way, const Mission& mission,
                      uint32_t most_steps) {
  return HeadingSearch(way, mission).Run(most_steps);
}

}  // namespace airlane
