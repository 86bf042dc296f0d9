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

// Leaves only what a path with no points has.
inline void DropPoints(Path& path) {
  path = {.status = path.status,
          .start_snapped = path.start_snapped,
          .goal_snapped = path.goal_snapped,
          .message = std::move(path.message),
          .expansions = path.expansions,
          .trace = std::move(path.trace),
          .failure = std::move(path.failure)};
}

// Writes the status, message and failure of `path`. The arguments must outlive
// it.
class Diagnosis {
 public:
  // `radius` is the agent's.
  Diagnosis(const Barriers& barriers, double radius, Path& path)
      : barriers_(barriers), radius_(radius), path_(path) {}

  // Reports a start or goal that is blocked or out of bounds. If the level is
  // the cause, `by_level` completes the message "the start is ...".
  void Blocked(Failure::End end, const Vec3& point,
               const AltitudeBand& altitude, absl::string_view by_level) const;

  // Reports that the path's points end at the edge of a tile that is not
  // loaded.
  void StopsAtTile(const std::string& tile) const;

  // Reports that no route joins the ends. `route` is the noun for the message,
  // such as "route" or "walk".
  void Unreachable(Failure failure, absl::string_view route) const;

  // Returns whether the start can reach a point, or nothing if the point is
  // blocked.
  using Reaches = absl::FunctionRef<std::optional<bool>(const GridPoint&)>;

  // The same, but first finds the obstacle or zone to blame. `line` joins the
  // ends when there are no obstacles and zones. The one to blame is where that
  // line leaves the space that the start can reach.
  void UnreachableByBarrier(Failure::End shut_in, absl::string_view route,
                            const Line& line, Reaches reaches) const;

 private:
  // The largest obstacle or forbidden zone that blocks the segment, or would if
  // the agent's radius were `spare` larger.
  std::optional<Failure> BarrierNear(const Vec3& from, const Vec3& to,
                                     double spare) const;

  Barriers barriers_;
  double radius_;
  Path& path_;
};

}  // namespace airlane
