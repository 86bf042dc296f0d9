// Finds the places that meet some criterion and are nearest by flight.
//
// One queue holds cubes of space and sampled points, each under a lower bound
// or an estimate of its flight distance. A cube is divided until it is small
// enough for one sample. A sample then takes ever dearer tests, each only when
// it comes to the front again: a quick one of the criterion, an estimate of its
// distance, the full criterion, and a path.
#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "engine/search/planning/planner.h"
#include "engine/spatial/queries.h"

namespace airlane {

// What makes a place good. World units.
class Criterion {
 public:
  virtual ~Criterion() = default;

  // Samples are densest round this point.
  virtual const Vec3& focus() const = 0;

  // False proves that the box has no good place.
  virtual bool MayHold(const Aabb& box) const = 0;

  // Moves a sample into any band that good places must be in.
  virtual Vec3 NearestAllowed(const Vec3& point) const = 0;

  // A place is good if it passes both. The first is the quicker.
  virtual bool MayAccept(const Vec3& point) const = 0;
  virtual bool Accepts(const Vec3& point) const = 0;
};

struct PlaceRequest {
  Vec3 at;
  double distance;  // The longest flight.
  uint32_t count;
  const Access* access;
  std::span<const Vec3> taken;
};

// Fails with INVALID_ARGUMENT or CANCELLED.
absl::StatusOr<Places> SearchPlaces(const Snapshot& snapshot,
                                    const PlaceRequest& request,
                                    const Criterion& criterion,
                                    Planner& planner, Interrupt interrupt);

}  // namespace airlane
