#include "engine/search/aircraft/finishing.h"

namespace airlane {
namespace {

// The most pieces that one Dubins curve replaces.
constexpr size_t kLongestSkip = 16;

// The most that the direction changes between two samples. A chord is then so
// nearly as long as its arc that the times fit both.
constexpr double kSampleTurn = 0.1;

// Samples that are nearer than this share of the turn radius, and of a voxel,
// are merged.
constexpr double kLeastGap = 1.0 / 512;

void AddSamples(const FlightState& to, Flight& samples) {
  const FlightState from = samples.back();
  const ArcMiddle arc(from, to);
  if (to.curvature == 0 ||
      (arc.is_fine &&
       glm::distance(from.direction, to.direction) <= kSampleTurn)) {
    samples.push_back(to);
    return;
  }
  AddSamples(Halfway(from, to, arc.heading), samples);
  AddSamples(to, samples);
}

}  // namespace

void Straighten(const Clearway& way, Flight& flight) {
  std::vector<double> costs = {0};
  for (size_t i = 1; i < flight.size(); ++i) {
    costs.push_back(costs.back() + way.CostOf(flight[i - 1], flight[i]));
  }

  Flight result = {flight.front()};
  Flight curve;
  const auto can_skip = [&](size_t first, size_t last) {
    curve = {result.back()};
    const double cost = costs[last] - costs[first];
    return way.airframe.FlyTo(static_cast<const Heading&>(flight[last]),
                              curve) &&
           curve.back().flown - curve.front().flown < cost &&
           way.Allows(curve) && way.CostOf(curve) < cost;
  };
  for (size_t at = 0; at + 1 < flight.size();) {
    size_t count = 1;
    while (count < kLongestSkip && at + count + 1 < flight.size() &&
           flight[at + count].vias == 0) {
      ++count;
    }
    while (count > 1 && !can_skip(at, at + count)) count = count * 2 / 3;
    at += count;
    if (count > 1) {
      result.insert(result.end(), curve.begin() + 1, curve.end());
    } else {
      result.push_back(
          way.airframe.After(result.back(), flight[at], flight[at].curvature));
    }
    result.back().vias = flight[at].vias;
  }
  flight = std::move(result);
}

Flight SamplesOf(std::span<const FlightState> flight, double turn_radius) {
  Flight all = {flight.front()};
  for (const FlightState& state : flight.subspan(1)) AddSamples(state, all);

  const double least = kLeastGap * std::min(turn_radius, 1.0);
  Flight samples = {all.front()};
  for (size_t i = 1; i < all.size(); ++i) {
    FlightState& last = samples.back();
    const bool is_fixed = all[i].vias > 0 || i + 1 == all.size();
    if (glm::distance(last.point, all[i].point) >= least) {
      samples.push_back(all[i]);
    } else if (is_fixed && samples.size() > 1 && last.vias == 0) {
      all[i].curvature = last.curvature;
      last = all[i];
    } else {
      last.vias += all[i].vias;
    }
  }
  return samples;
}

FlightPlan PlanOf(const Flight& samples) {
  FlightPlan plan;
  for (const FlightState& sample : samples) {
    plan.track.push_back(
        {sample.point, sample.curvature, false, sample.vias, sample.direction});
    plan.speeds.push_back(sample.speed);
  }
  return plan;
}

}  // namespace airlane
