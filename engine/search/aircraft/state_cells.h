// Tells which of an aircraft's states are too alike to be worth trying both.
#pragma once

#include <array>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/search/aircraft/airframe.h"

namespace airlane {

// A search expands one state in each fine cell of position, heading and speed.
// It also counts its expansions in coarse cells, which ignore pitch and most of
// the height. Putting off the states in crowded ones gets it out of a dead end
// without first trying that at every height (Du and others, "Escaping Local
// Minima in Search-Based Planning using Soft Duplicate Detection", 2019).
class StateCells {
 public:
  explicit StateCells(const Airframe& airframe) : airframe_(airframe) {}

  // `leg` tells apart the states before and after a via point.
  bool IsTaken(const FlightState& state, uint32_t leg) const {
    return fine_.contains(FineCell(state, leg));
  }
  uint32_t Crowding(const FlightState& state, uint32_t leg) const {
    const auto found = coarse_.find(CoarseCell(state, leg));
    return found == coarse_.end() ? 0 : found->second;
  }
  void Take(const FlightState& state, uint32_t leg) {
    fine_.insert(FineCell(state, leg));
    ++coarse_[CoarseCell(state, leg)];
  }

 private:
  using Cell = std::pair<uint64_t, uint64_t>;

  // Cells that are 2^21 apart share a key, but no map has so many.
  static uint64_t Pack(const GridPoint& point) {
    const auto bits = [](double x) {
      return static_cast<uint64_t>(static_cast<int64_t>(std::floor(x + 0.5))) &
             0x1fffff;
    };
    return bits(point.x) | bits(point.y) << 21 | bits(point.z) << 42;
  }

  Cell FineCell(const FlightState& state, uint32_t leg) const {
    const double excess = std::clamp(
        4 * (airframe_.RadiusAt(state.speed) / airframe_.radius() - 1), 0.0,
        255.0);
    return {Pack(state.point * (kFine / airframe_.step())),
            Pack(state.direction * kFineTurn) ^ (uint64_t{leg} << 8) ^
                (static_cast<uint64_t>(std::ceil(excess)) << 29)};
  }

  Cell CoarseCell(const FlightState& state, uint32_t leg) const {
    const GridPoint& up = airframe_.up();
    const GridPoint flattened =
        state.point - up * (0.75 * glm::dot(state.point, up));
    return {Pack(flattened * (kCoarse / airframe_.step())),
            Pack(airframe_.SideOf(state.direction) * kCoarseTurn) ^
                (uint64_t{leg} << 8)};
  }

  // Cells in the length of a step, and in a unit of direction.
  static constexpr double kFine = 1.4;
  static constexpr double kFineTurn = 3;
  static constexpr double kCoarse = 0.75;
  static constexpr double kCoarseTurn = 2;

  const Airframe& airframe_;
  absl::flat_hash_set<Cell> fine_;
  absl::flat_hash_map<Cell, uint32_t> coarse_;
};

}  // namespace airlane
