// Answers the Cover and Vantage queries. This is the entry to the folder: it
// says what makes a place good, by what an eye can see (eye.h), and
// place_search.h finds the nearest such places.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/planning/planner.h"
#include "engine/spatial/queries.h"

namespace airlane {

// These fail with INVALID_ARGUMENT or CANCELLED.
absl::StatusOr<Places> FindPlaces(const Snapshot& snapshot, const Cover& query,
                                  Planner& planner, Interrupt interrupt);
absl::StatusOr<Places> FindPlaces(const Snapshot& snapshot,
                                  const Vantage& query, Planner& planner,
                                  Interrupt interrupt);

// Whether a point is hidden, or sees the target from within the bands. The
// query must be valid. These do not test that the point can be reached.
bool Suits(const Snapshot& snapshot, const Cover& query, const Vec3& point);
bool Suits(const Snapshot& snapshot, const Vantage& query, const Vec3& point);

absl::Status CheckRanges(double min_range, double max_range,
                         const AltitudeBand& height);

}  // namespace airlane
