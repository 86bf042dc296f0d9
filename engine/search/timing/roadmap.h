// The places at which a timed flight may turn or wait: stations along its plain
// path, each with two rings of places beside it. A place is a station and a
// lane, and lane 0 is the path itself.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/curve/airspace.h"
#include "engine/search/path.h"
#include "engine/world/hazards.h"

namespace airlane {

// World units. The airspace must outlive it.
class Roadmap {
 public:
  static constexpr uint32_t kSides = 8;  // The lanes of one ring.
  static constexpr uint32_t kLanes = 1 + 2 * kSides;

  struct Spot {
    uint32_t station;
    uint32_t lane;

    uint32_t id() const { return station * kLanes + lane; }
  };

  struct Station {
    Vec3 point;
    Vec3 direction;
    double distance_left = 0;
    bool is_corner = false;  // It is a point of the plain path.
    uint32_t vias = 0;
  };

  // Stations are at most `width` apart wherever a body may come, and so are the
  // rings.
  Roadmap(const Airspace& airspace, const Hazards& hazards, const Path& plain,
          double width);

  const std::vector<Station>& stations() const { return stations_; }

  // Visits the places that may be flown to straight from `spot`, walls aside.
  void ForEachNeighbour(const Spot& spot,
                        absl::FunctionRef<void(const Spot&)> visit) const;

  // Where the place would be in open air.
  Vec3 NominalPointOf(const Spot& spot) const;

  // A place beside the path moves in from a wall. Nothing if there is no room.
  std::optional<Vec3> PointOf(const Spot& spot);

  bool IsClear(const Vec3& from, const Vec3& to) const;

 private:
  void Divide(const Hazards& hazards, const Vec3& from, const Vec3& to,
              double spacing);

  const Airspace& airspace_;
  double width_;
  std::vector<Station> stations_;
  absl::flat_hash_map<uint32_t, std::optional<Vec3>> points_;  // By id.
};

}  // namespace airlane
