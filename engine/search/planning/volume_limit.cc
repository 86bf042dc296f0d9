#include "engine/search/planning/volume_limit.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Where a path first comes into a volume.
struct Entry {
  size_t volume;
  size_t segment;
  Vec3 just_before;
};

std::vector<Entry> EntriesOf(const VolumePlan& plan,
                             const std::vector<Vec3>& points) {
  std::vector<Entry> entries;
  std::vector<double> cuts;
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    const Vec3 delta = points[i + 1] - points[i];
    cuts = {0, 1};
    for (const Volume& volume : plan.volumes) {
      const Interval inside =
          ClipSegment(points[i], delta, volume.bounds.lo, volume.bounds.hi);
      if (!inside.empty()) {
        cuts.insert(cuts.end(), {inside.enter, inside.leave});
      }
    }
    absl::c_sort(cuts);
    constexpr double kEpsilon = 1e-9;
    for (size_t j = 1; j < cuts.size(); ++j) {
      if (cuts[j] - cuts[j - 1] < kEpsilon) continue;
      const std::optional<size_t> owner =
          plan.OwnerOf(points[i] + delta * ((cuts[j - 1] + cuts[j]) / 2));
      if (owner && std::ranges::count(entries, *owner, &Entry::volume) == 0) {
        entries.push_back(
            {*owner, i,
             points[i] + delta * std::max(0.0, cuts[j - 1] - kEpsilon)});
      }
    }
  }
  return entries;
}

class VolumeLimitedSearch {
 public:
  VolumeLimitedSearch(const VolumePlan& plan, const PathRequest& request,
                      FindAvoiding find)
      : plan_(plan), request_(request), find_(find) {}

  absl::StatusOr<Path> Run() && {
    AIRLANE_ASSIGN_OR_RETURN(Path first, find_(request_, {}));
    const std::vector<Entry> entries = EntriesOf(plan_, first.points);
    if (entries.size() <= request_.max_volumes) return first;

    spent_ = first.expansions;
    if (first.status == PathStatus::kComplete) QueueAlternatives({}, first);
    for (size_t next = 0; next < trials_.size(); ++next) {
      if (next + 1 == limits::kVolumeSearches ||
          spent_ >= request_.max_expansions) {
        gave_up_ = true;
        break;
      }
      AIRLANE_ASSIGN_OR_RETURN(std::optional<Path> path,
                               Try(VolumeSet(trials_[next])));
      if (path) return *std::move(path);
    }
    return ReportOverLimit(std::move(first), entries[request_.max_volumes]);
  }

 private:
  absl::StatusOr<std::optional<Path>> Try(const VolumeSet& avoided) {
    PathRequest request = request_;
    request.allow_partial = false;
    request.max_expansions -= spent_;
    absl::StatusOr<Path> path = find_(request, avoided);
    if (absl::IsCancelled(path.status())) return path.status();
    gave_up_ =
        gave_up_ || !path.ok() || path->status == PathStatus::kBudgetExhausted;
    if (!path.ok()) return std::nullopt;
    path->expansions = spent_ += path->expansions;
    if (path->status != PathStatus::kComplete) return std::nullopt;
    if (EntriesOf(plan_, path->points).size() <= request_.max_volumes) {
      return *std::move(path);
    }
    QueueAlternatives(avoided, *path);
    return std::nullopt;
  }

  // Queues a trial for each further volume of `path` that a route could avoid.
  void QueueAlternatives(const VolumeSet& avoided, const Path& path) {
    const bool end_may_move =
        request_.goal_tolerance > 0 || !request_.other_goals.empty();
    VolumeSet needed;
    for (const Vec3& end :
         {path.points.front(),
          end_may_move ? path.points.front() : path.points.back()}) {
      const std::optional<size_t> owner = plan_.OwnerOf(end);
      if (owner && !absl::c_linear_search(needed, *owner)) {
        needed.push_back(*owner);
      }
    }
    if (needed.size() > request_.max_volumes) return;
    for (const Entry& entry : EntriesOf(plan_, path.points)) {
      if (absl::c_linear_search(needed, entry.volume) ||
          absl::c_linear_search(avoided, entry.volume)) {
        continue;
      }
      VolumeSet more = avoided;
      more.insert(absl::c_upper_bound(more, entry.volume), entry.volume);
      if (!absl::c_linear_search(trials_, more)) {
        trials_.push_back(std::move(more));
      }
    }
  }

  Path ReportOverLimit(Path path, const Entry& one_too_many) const {
    path.expansions = spent_;
    path.status =
        gave_up_ ? PathStatus::kBudgetExhausted : PathStatus::kUnreachable;
    path.message = absl::StrCat(
        gave_up_ ? "gave up on a route that keeps to " : "no route keeps to ",
        request_.max_volumes, " of the map's volumes");
    path.points.resize(request_.allow_partial ? one_too_many.segment + 1 : 0);
    if (request_.allow_partial) {
      path.status = PathStatus::kPartial;
      path.points.push_back(one_too_many.just_before);
    }
    std::erase_if(path.via_indices, [&](uint32_t index) {
      return index + 1 >= path.points.size();
    });
    path.length = LengthOf(path.points);
    return path;
  }

  const VolumePlan& plan_;
  const PathRequest& request_;
  FindAvoiding find_;
  // The sets of volumes to avoid, in the order in which they are tried.
  std::vector<VolumeSet> trials_;
  uint32_t spent_ = 0;
  bool gave_up_ = false;
};

}  // namespace

VolumeSet VolumesAlong(const VolumePlan& plan,
                       const std::vector<Vec3>& points) {
  VolumeSet volumes;
  for (const Entry& entry : EntriesOf(plan, points)) {
    volumes.push_back(entry.volume);
  }
  absl::c_sort(volumes);
  return volumes;
}

absl::StatusOr<Path> FindWithinVolumeLimit(const VolumePlan& plan,
                                           const PathRequest& request,
                                           FindAvoiding find) {
  if (request.max_volumes == 0 || request.max_volumes >= plan.volumes.size()) {
    return find(request, {});
  }
  return VolumeLimitedSearch(plan, request, find).Run();
}

}  // namespace airlane
