#include "engine/search/aircraft/clearway.h"

#include <array>

#include "engine/octree/sight.h"

namespace airlane {
namespace {

// InSight() takes a clearance of up to half a voxel.
constexpr double kWidestBulge = 0.45;

// Enough halvings for any arc that fits in a map.
constexpr int kMostHalvings = 40;

// Extra costs, as shares of the length: of the tightest turn, and of having
// none of the margin.
constexpr double kTurnCost = 0.05;
constexpr double kMarginCost = 8;

// An arc lies within its bulge of its chord, so a chord with that much room
// clears the whole arc. Otherwise the halves are tried.
bool ClearsWalls(const Airspace& airspace, const Heading& from,
                 const Heading& to, int depth) {
  const ArcMiddle arc(from, to);
  const GridPoint& middle = arc.heading.point;
  if (!airspace.trusts_true_shapes && !ClearBoxAt(airspace.tree, middle)) {
    return false;
  }
  if (arc.bulge < kWidestBulge) {
    const GridPoint outermost = middle * 2.0 - (from.point + to.point) / 2.0;
    if (airspace.band.Contains(outermost, kRounding / 16) &&
        airspace.Allows(std::array{from.point, to.point}, {}, arc.bulge)) {
      return true;
    }
  }
  return arc.bulge > kMaxArcError && depth < kMostHalvings &&
         !airspace.interrupt() &&
         ClearsWalls(airspace, from, arc.heading, depth + 1) &&
         ClearsWalls(airspace, arc.heading, to, depth + 1);
}

// A steady flight along the chord stays within `stray` of the real one.
std::optional<Encounter> Meet(const Clearway& way, const FlightState& from,
                              const FlightState& to, double delay, int depth) {
  const Grid& grid = way.airspace.map().grid();
  const double length = to.flown - from.flown;
  const double stray =
      kMaxArcError + length * length * to.curvature / 7 +
      std::abs(to.speed - from.speed) * (to.time - from.time) / 7;
  const std::optional<Encounter> met = way.hazards->FirstOn(
      {grid.ToWorld(from.point), from.time + delay},
      {grid.ToWorld(to.point), to.time + delay}, stray * grid.voxel_size());
  if (!met || stray < 0.1 || depth == kMostHalvings) return met;
  const FlightState middle = Halfway(from, to, ArcMiddle(from, to).heading);
  const std::optional<Encounter> early =
      Meet(way, from, middle, delay, depth + 1);
  return early ? early : Meet(way, middle, to, delay, depth + 1);
}

double ExtraCostOf(const Clearway& way, const Heading& from, const Heading& to,
                   double length) {
  const Airspace& airspace = way.airspace;
  const ArcMiddle arc(from, to);
  const double wanted = airspace.margin + arc.bulge;
  const double lack =
      airspace.margin > 0
          ? wanted - airspace.RoomAlong(from.point, to.point, wanted).size
          : 0;
  if (length > 1.5 * way.airframe.step() &&
      (lack > 0 || arc.bulge > kWidestBulge)) {
    return ExtraCostOf(way, from, arc.heading, length / 2) +
           ExtraCostOf(way, arc.heading, to, length / 2);
  }
  return airspace.zone_costs.Along(
             std::array{from.point, arc.heading.point, to.point}) +
         (lack > 0 ? kMarginCost * length * lack / wanted : 0);
}

}  // namespace

bool Clearway::Allows(const FlightState& from, const FlightState& to) const {
  return airframe.KeepsPitch(from, to) &&
         (airspace.trusts_true_shapes || ClearBoxAt(airspace.tree, to.point)) &&
         (to.curvature == 0
              ? airspace.Allows(std::array{from.point, to.point}, {})
              : ClearsWalls(airspace, from, to, 0)) &&
         (hazards == nullptr || !Meet(*this, from, to, 0, 0));
}

bool Clearway::Allows(std::span<const FlightState> flight) const {
  // The ends alone rule out most flights.
  for (size_t i = 1; i < flight.size(); ++i) {
    if (!airframe.KeepsPitch(flight[i - 1], flight[i]) ||
        !(airspace.trusts_true_shapes ||
          ClearBoxAt(airspace.tree, flight[i].point))) {
      return false;
    }
  }
  for (size_t i = 1; i < flight.size(); ++i) {
    if (!Allows(flight[i - 1], flight[i])) return false;
  }
  return true;
}

std::optional<Encounter> Clearway::FirstEncounter(
    std::span<const FlightState> flight, double delay) const {
  for (size_t i = 0; hazards != nullptr && i + 1 < flight.size(); ++i) {
    if (std::optional<Encounter> met =
            Meet(*this, flight[i], flight[i + 1], delay, 0)) {
      met->segment = i;
      return met;
    }
  }
  return std::nullopt;
}

double Clearway::CostOf(const FlightState& from, const FlightState& to) const {
  const double length = to.flown - from.flown;
  const double cost =
      length * (1 + kTurnCost * to.curvature * airframe.radius());
  if (airspace.margin == 0 && airspace.zone_costs.empty()) return cost;
  return cost + ExtraCostOf(*this, from, to, length);
}

double Clearway::CostOf(std::span<const FlightState> flight) const {
  double cost = 0;
  for (size_t i = 1; i < flight.size(); ++i) {
    cost += CostOf(flight[i - 1], flight[i]);
  }
  return cost;
}

}  // namespace airlane
