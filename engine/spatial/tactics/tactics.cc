#include "engine/spatial/tactics/tactics.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/access_check.h"
#include "engine/spatial/tactics/eye.h"
#include "engine/spatial/tactics/place_search.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

absl::Status CheckPointList(absl::string_view field,
                            const std::vector<Vec3>& points, size_t most) {
  absl::Status status = CheckLength(field, points.size(), most);
  for (const Vec3& point : points) status.Update(CheckPoint(field, point));
  return status;
}

// Hidden from every threat. Shadows widen with distance, so samples thin out
// away from the agent.
class Hidden final : public Criterion {
 public:
  Hidden(const Snapshot& snapshot, const Cover& query)
      : at_(query.at),
        radius_(query.access.radius.value_or(
            snapshot.map().layers().front().radius())) {
    for (const Vec3& threat : query.threats) {
      eyes_.emplace_back(snapshot, query.access.ignore, threat);
    }
  }

  const Vec3& focus() const override { return at_; }
  bool MayHold(const Aabb& /*box*/) const override { return true; }
  Vec3 NearestAllowed(const Vec3& point) const override { return point; }
  bool MayAccept(const Vec3& point) const override {
    return std::ranges::none_of(
        eyes_, [&](const Eye& eye) { return eye.Sees(point); });
  }
  bool Accepts(const Vec3& point) const override {
    return std::ranges::all_of(
        eyes_, [&](const Eye& eye) { return eye.IsBlindTo(point, radius_); });
  }

 private:
  Vec3 at_;
  double radius_;
  std::vector<Eye> eyes_;
};

// In sight of a target, and within the bands of distance and height.
class Watching final : public Criterion {
 public:
  Watching(const Snapshot& snapshot, const Vantage& query)
      : query_(query),
        eye_(snapshot, query.access.ignore, query.target),
        up_(Axes(snapshot.map().level().up).up()),
        heights_(InWorld(snapshot.map(), query.height)),
        slack_(1e-9 * query.max_range) {}

  const Vec3& focus() const override { return query_.target; }

  bool MayHold(const Aabb& box) const override {
    const Aabb own = Aabb{box.lo - focus(), box.hi - focus()}.Clipped(heights_);
    return !own.empty() &&
           glm::length(glm::clamp(Vec3(0), own.lo, own.hi)) <=
               query_.max_range &&
           glm::length(glm::max(-own.lo, own.hi)) >= query_.min_range;
  }

  Vec3 NearestAllowed(const Vec3& point) const override {
    Vec3 offset = point - focus();
    const double length = glm::length(offset);
    const double inset =
        std::min(slack_, (query_.max_range - query_.min_range) / 2);
    const double range = std::clamp(
        length, query_.min_range + inset,
        std::max(query_.min_range + inset, query_.max_range - inset));
    if (length == range && heights_.Contains(offset)) return point;
    const double height = std::clamp(UnitOrZero(offset)[up_] * range,
                                     heights_.lo[up_], heights_.hi[up_]);
    offset[up_] = 0;
    offset = UnitOrZero(offset) *
             std::sqrt(std::max(0.0, range * range - height * height));
    offset[up_] = height;
    return focus() + offset;
  }

  bool MayAccept(const Vec3& point) const override {
    const Vec3 offset = point - focus();
    const double range = glm::length(offset);
    return range >= query_.min_range - slack_ &&
           range <= query_.max_range + slack_ &&
           heights_.Grown(slack_).Contains(offset) && eye_.Sees(point);
  }
  bool Accepts(const Vec3& /*point*/) const override { return true; }

 private:
  const Vantage& query_;
  Eye eye_;
  int up_;
  Aabb heights_;  // Relative to the target.
  double slack_;  // For rounding.
};

template <typename Query>
absl::StatusOr<PlaceRequest> RequestOf(const Query& query,
                                       std::optional<double> distance) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("at", query.at));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("distance", distance.value_or(1)));
  AIRLANE_RETURN_IF_ERROR(
      CheckCount("count", query.count, limits::kTacticalPlaces));
  AIRLANE_RETURN_IF_ERROR(
      CheckPointList("taken", query.taken, limits::kTakenPlaces));
  AIRLANE_RETURN_IF_ERROR(CheckIgnore(query.access.ignore));
  return PlaceRequest{query.at, distance.value_or(kInfinity), query.count,
                      &query.access, query.taken};
}

}  // namespace

absl::Status CheckRanges(double min_range, double max_range,
                         const AltitudeBand& height) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("min_range", min_range));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("max_range", max_range));
  if (min_range > max_range) {
    return absl::InvalidArgumentError(
        absl::StrCat("min_range, ", FormatNumber(min_range),
                     ", is above max_range, ", FormatNumber(max_range)));
  }
  AIRLANE_RETURN_IF_ERROR(CheckPoint(
      "height", {height.lowest.value_or(0), height.highest.value_or(0), 0}));
  if (height.lowest.value_or(-kInfinity) > height.highest.value_or(kInfinity)) {
    return absl::InvalidArgumentError("the lowest height is above the highest");
  }
  return absl::OkStatus();
}

absl::StatusOr<Places> FindPlaces(const Snapshot& snapshot, const Cover& query,
                                  Planner& planner, Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const PlaceRequest request,
                           RequestOf(query, query.distance));
  if (query.threats.empty()) {
    return absl::InvalidArgumentError("cover needs at least one threat");
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckPointList("threats", query.threats, limits::kThreats));
  return SearchPlaces(snapshot, request, Hidden(snapshot, query), planner,
                      interrupt);
}

absl::StatusOr<Places> FindPlaces(const Snapshot& snapshot,
                                  const Vantage& query, Planner& planner,
                                  Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const PlaceRequest request,
                           RequestOf(query, query.distance));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("target", query.target));
  AIRLANE_RETURN_IF_ERROR(
      CheckRanges(query.min_range, query.max_range, query.height));
  return SearchPlaces(snapshot, request, Watching(snapshot, query), planner,
                      interrupt);
}

bool Suits(const Snapshot& snapshot, const Cover& query, const Vec3& point) {
  return Hidden(snapshot, query).Accepts(point);
}

bool Suits(const Snapshot& snapshot, const Vantage& query, const Vec3& point) {
  return Watching(snapshot, query).MayAccept(point);
}

}  // namespace airlane
