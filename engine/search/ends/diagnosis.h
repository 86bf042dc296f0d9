// Works out why a request has no path, and says so in its Failure and message.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "engine/search/path.h"
#include "engine/world/barriers.h"

namespace airlane {

inline std::string BudgetSpentMessage(uint32_t budget) {
  return absl::StrCat("the budget of ", budget, " expansions is spent");
}

// What it refers to must outlive it.
class Diagnosis {
 public:
  // `radius` is the agent's.
  Diagnosis(const Barriers& barriers, double radius, Path& path)
      : barriers_(barriers), radius_(radius), path_(path) {}

  // For an end that has nowhere to be. `by_level` completes "the start is",
  // where the level is the cause.
  void Blocked(Failure::End end, const Vec3& point,
               const AltitudeBand& altitude, absl::string_view by_level) const;

  // For two ends that the level itself keeps apart. `route` is the word for
  // what would join them.
  void Unreachable(Failure failure, absl::string_view route) const;

  // Whether the start can reach a point, or nothing if that is blocked.
  using Reaches = absl::FunctionRef<std::optional<bool>(const GridPoint&)>;

  // For two ends that `line` joins when there are no obstacles and zones. It
  // names the one in which that line leaves the start's reach.
  void UnreachableByBarrier(Failure::End shut_in, absl::string_view route,
                            const Line& line, Reaches reaches) const;

 private:
  // The largest obstacle or forbidden zone within `spare` of blocking the
  // segment.
  std::optional<Failure> BarrierNear(const Vec3& from, const Vec3& to,
                                     double spare) const;

  Barriers barriers_;
  double radius_;
  Path& path_;
};

}  // namespace airlane
