// Tests and prices the pieces of an aircraft's flight.
#pragma once

#include <optional>
#include <span>

#include "engine/curve/airspace.h"
#include "engine/search/aircraft/airframe.h"
#include "engine/world/hazards.h"

namespace airlane {

// It only refers to what it is given, so it is cheap to make.
struct Clearway {
  // Whether the piece keeps the aircraft's pitch limits, and misses everything
  // in the airspace and the hazards.
  bool Allows(const FlightState& from, const FlightState& to) const;
  bool Allows(std::span<const FlightState> flight) const;

  // The encounter's `segment` is the index of the state before it.
  std::optional<Encounter> FirstEncounter(std::span<const FlightState> flight,
                                          double delay = 0) const;

  // The length, plus the cost of zones, of falling short of the margin, and of
  // turning.
  double CostOf(const FlightState& from, const FlightState& to) const;
  double CostOf(std::span<const FlightState> flight) const;

  Clearway With(const Hazards* others) const {
    return {airframe, airspace, others};
  }

  const Airframe& airframe;
  const Airspace& airspace;
  const Hazards* hazards = nullptr;  // Null to ignore the scheduled bodies.
};

}  // namespace airlane
