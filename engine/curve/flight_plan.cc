#include "engine/curve/flight_plan.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/curve/lead_in.h"
#include "engine/curve/speed_profile.h"

namespace airlane {
namespace {

// Limits on the attempts. A rounding processes the whole path, and a reroute is
// a search.
constexpr int kMostRoundings = 12;
constexpr int kMostReroutes = 3;

// Equal points in a row have no direction between them.
Anchors WithoutRepeats(const Anchors& anchors) {
  Anchors kept;
  for (const Anchor& anchor : anchors) {
    if (!kept.empty() && kept.back().point == anchor.point) {
      kept.back().vias += anchor.vias;
    } else {
      kept.push_back(anchor);
    }
  }
  return kept;
}

class CurvePlanner {
 public:
  CurvePlanner(const Airspace& airspace, const FlightLimits& limits,
               double speed)
      : airspace_(airspace), limits_(limits), speed_(speed) {}

  // Continues `track`, which starts at `start_speed`, along the anchors. The
  // plan has no speeds if the agent is too fast for it.
  FlightPlan Complete(Track track, const Anchors& anchors,
                      double start_speed) const {
    Round(airspace_, limits_, anchors, track);
    auto speeds = PlanSpeeds(limits_, start_speed, track);
    return {std::move(track),
            std::move(speeds).value_or(std::vector<double>())};
  }

  // Continues the lead-in `flown` onto the anchors, trying the best lead-ins
  // first.
  std::optional<FlightPlan> Join(const LeadIn& flown, const Anchors& anchors) {
    for (const LeadIn& lead :
         LeadInsTo(anchors, flown.exit, flown.speed, limits_)) {
      if (roundings_ >= kMostRoundings) break;
      if (!IsGood(lead, anchors)) continue;
      ++roundings_;
      Track track = flown.track;
      const Anchors rest = AppendLeadIn(lead, anchors, track);
      FlightPlan plan = Complete(std::move(track), rest, speed_);
      if (!plan.speeds.empty()) return plan;
    }
    return std::nullopt;
  }

  std::optional<FlightPlan> Evade(const Heading& heading, Reroute reroute) {
    int reroutes = 0;
    for (const LeadIn& evasion : Evasions(heading, speed_, limits_)) {
      if (evasion.track.size() == 1 || !IsClear(evasion.track)) continue;
      if (++reroutes > kMostReroutes) break;
      const std::optional<Anchors> anchors = reroute(evasion.exit.point);
      if (!anchors) continue;
      if (evasion.speed == 0) {
        FlightPlan plan =
            Complete(evasion.track, WithoutRepeats(*anchors), speed_);
        if (!plan.speeds.empty()) return plan;
        continue;
      }
      roundings_ = 0;
      if (auto plan = Join(evasion, WithoutRepeats(*anchors))) return plan;
    }
    return std::nullopt;
  }

 private:
  // Adds the lead-in to `track`, and returns the anchors from its exit on.
  static Anchors AppendLeadIn(const LeadIn& lead, const Anchors& anchors,
                              Track& track) {
    if (lead.aim > 0) track.back().vias += anchors.front().vias;
    track.insert(track.end(), lead.track.begin() + 1, lead.track.end());
    const GridPoint& exit = lead.exit.point;
    Anchors rest = {{exit}};
    // Rounding may move the first corner outward, which turns the segment that
    // leads to it. An extra, pinned corner absorbs that turn.
    if (lead.speed > 0 && lead.aim + 1 < anchors.size()) {
      rest.push_back({exit + (anchors[lead.aim].point - exit) * 0.25, 0, true});
    }
    rest.insert(rest.end(), anchors.begin() + static_cast<ptrdiff_t>(lead.aim),
                anchors.end());
    return WithoutRepeats(rest);
  }

  bool IsGood(const LeadIn& lead, const Anchors& anchors) const {
    return IsClear(lead.track) && IsExitLegAllowed(lead, anchors);
  }

  // Ignores the margin and zone costs, since momentum leaves the agent no
  // choice.
  bool IsClear(const Track& track) const {
    const auto arc = std::ranges::find_if(
        track, [](const Sample& sample) { return sample.curvature > 0; });
    const auto allows = [&](auto first, auto end, double arc_error) {
      Line points;
      for (; first != end; ++first) points.push_back(first->point);
      return airspace_.Allows(points, {}, arc_error);
    };
    return allows(track.begin(), arc, 0) &&
           allows(arc - 1, track.end(), BulgeOf(track));
  }

  // How far the track's arcs bulge beyond their samples. A slight turn needs
  // less room than kMaxArcError, which matters for a start beside a wall.
  static double BulgeOf(const Track& track) {
    const Sample& last = track.back();
    if (last.curvature == 0) return 0;
    double longest = 0;
    for (size_t i = 1; i < track.size(); ++i) {
      if (track[i].curvature == 0) continue;
      longest =
          std::max(longest, glm::distance(track[i - 1].point, track[i].point));
    }
    return std::min(kMaxArcError, longest * longest * last.curvature / 7);
  }

  // Whether the segment from the lead-in's exit to its aim is clear, and has
  // little more zone cost than the polyline has from there. It may skip corners
  // only if it keeps their margin.
  bool IsExitLegAllowed(const LeadIn& lead, const Anchors& anchors) const {
    Line skipped = {lead.exit.point};
    for (size_t i = 0; i <= lead.aim; ++i) skipped.push_back(anchors[i].point);
    return airspace_.Allows(std::array{skipped.front(), skipped.back()},
                            {lead.aim > 1 ? airspace_.MinRoomFor(skipped) : 0,
                             airspace_.MaxZoneCostFor(skipped)});
  }

  const Airspace& airspace_;
  const FlightLimits& limits_;
  double speed_;
  int roundings_ = 0;
};

}  // namespace

FlightPlan PlanFlight(const Airspace& airspace, const FlightLimits& limits,
                      const Anchors& anchors, const GridPoint& velocity,
                      Reroute reroute) {
  const Anchors distinct = WithoutRepeats(anchors);
  const double speed = glm::length(velocity);
  CurvePlanner planner(airspace, limits, speed);
  std::optional<FlightPlan> plan;
  if (speed > 0) {
    const Heading heading{distinct.front().point, velocity / speed};
    plan = planner.Join({{{heading.point}}, heading, speed}, distinct);
    if (!plan) plan = planner.Evade(heading, reroute);
  }
  if (!plan) {
    plan = planner.Complete({{distinct.front().point}}, distinct, 0);
    if (speed > 0) {
      plan->breach =
          "no way was found to brake or turn in time, so the curve starts from "
          "rest";
      return *std::move(plan);
    }
  }
  if (speed > limits.max_speed * (1 + 1e-6)) {
    plan->breach = "the agent starts above max_speed, and brakes at once";
  }
  return *std::move(plan);
}

}  // namespace airlane
