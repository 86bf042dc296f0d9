// Path requests and paths, as the C API has them.
#pragma once

#include <deque>

#include "client/c/boundary.h"
#include "engine/search/path.h"

namespace airlane::c_api {

// The request has no start or goal.
absl::StatusOr<PathRequest> ReadPathOptions(
    const airlane_path_options* options);

// Either end may be infinite, and two zeros mean no limit.
AltitudeBand BandOf(double lowest, double highest);

// For the angles of an airlane_aircraft.
inline std::optional<double> PitchLimitOf(double degrees) {
  return degrees < 0 ? 0 : UnlessZero(degrees);
}

// Packs paths into the arrays of an airlane_paths. One thread at a time.
class PathList {
 public:
  static constexpr const char* kKind = "list of paths";

  void Add(const Path& path, uint64_t agent = 0);

  // Hands the list to the caller, until airlane_free_paths().
  static const airlane_paths* Lend(std::shared_ptr<PathList> list);

 private:
  std::vector<airlane_path> items_;
  std::vector<airlane_vec3> points_;
  std::vector<airlane_path_link> links_;

  // A deque's items never move.
  std::deque<std::string> texts_;
  std::deque<std::vector<double>> numbers_;
  std::deque<std::vector<airlane_vec3>> headings_;
  airlane_paths view_{};
};

}  // namespace airlane::c_api
