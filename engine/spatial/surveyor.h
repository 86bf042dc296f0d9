// Answers spatial queries about one snapshot of a world: casts, free space,
// reachability, footholds and more. queries.h and surface_queries.h describe
// them. Lengths are in world units.
//
//   Surveyor surveyor(*snapshot, pathfinder);
//   auto sight = surveyor.Answer(Cast{.from = eye, .to = target});
//   if (sight.ok() && !sight->hit) Shoot();
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/pathfinder.h"
#include "engine/spatial/queries.h"

namespace airlane {

class View;
struct PathEnd;

// It only refers to its arguments, which must outlive it, so it costs nothing
// to make. It uses the pathfinder's memory, so only one thread at a time may
// use the two. A query fails with INVALID_ARGUMENT or CANCELLED.
class Surveyor {
 public:
  Surveyor(const Snapshot& snapshot, Pathfinder& pathfinder,
           Interrupt interrupt = NeverInterrupt)
      : snapshot_(snapshot), pathfinder_(pathfinder), interrupt_(interrupt) {}

  absl::StatusOr<Cast::Answer> Answer(const Cast& query) const;
  absl::StatusOr<IsFree::Answer> Answer(const IsFree& query) const;
  absl::StatusOr<NearestFree::Answer> Answer(const NearestFree& query) const;
  absl::StatusOr<CanReach::Answer> Answer(const CanReach& query) const;
  absl::StatusOr<PathLength::Answer> Answer(const PathLength& query) const;
  absl::StatusOr<RandomPoints::Answer> Answer(const RandomPoints& query) const;
  absl::StatusOr<Cover::Answer> Answer(const Cover& query) const;
  absl::StatusOr<Vantage::Answer> Answer(const Vantage& query) const;

  // These need a map that was baked with walkers.
  absl::StatusOr<NearestFootholds::Answer> Answer(
      const NearestFootholds& query) const;
  absl::StatusOr<LandingPlaces::Answer> Answer(
      const LandingPlaces& query) const;
  absl::StatusOr<DistanceField::Answer> Answer(
      const DistanceField& query) const;

  // For a query whose kind is known only at run time.
  absl::StatusOr<SpatialAnswer> AnswerAny(const SpatialQuery& query) const;

 private:
  template <typename Query>
  absl::StatusOr<typename Query::Answer> AnswerWithShipsDrawn(
      const Query& query) const;

  absl::StatusOr<std::shared_ptr<const View>> ViewFor(
      const Access& access) const;
  absl::StatusOr<RandomPoints::Answer> DrawWithinReach(
      const RandomPoints& query, const View& view) const;
  std::optional<PathEnd> FindEnd(const View& view, const Access& access,
                                 const Vec3& point, double snap_distance) const;
  absl::StatusOr<Path> Find(const PathRequest& request) const;

  const Snapshot& snapshot_;
  Pathfinder& pathfinder_;
  Interrupt interrupt_;
};

}  // namespace airlane
