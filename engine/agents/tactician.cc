#include "engine/agents/tactician.h"

#include "engine/spatial/tactics/tactics.h"

namespace airlane {
namespace {

// A watcher prefers a place that is this share of its band of distance from
// either edge, so that it need not move whenever its target does.
constexpr double kBandInset = 0.25;

}  // namespace

Cover Tactician::CoverFrom(const Vec3& position) const {
  return {position,
          {watched_.begin(), watched_.end()},
          std::get<Hide>(order_).distance,
          1,
          access_};
}

Vantage Tactician::VantageFrom(const Vec3& position) const {
  const auto& order = std::get<KeepInSight>(order_);
  return {position,
          watched_.front(),
          order.min_range,
          order.max_range,
          order.height,
          std::nullopt,
          1,
          access_};
}

bool Tactician::IsGood(const Vec3& place) const {
  return std::holds_alternative<Hide>(order_)
             ? Suits(snapshot_, CoverFrom(place), place)
             : Suits(snapshot_, VantageFrom(place), place);
}

bool Tactician::ShouldTrail(const Vec3& place, const Vec3& before) const {
  const auto* order = std::get_if<KeepInSight>(&order_);
  if (order == nullptr) return false;
  const auto off_center = [&](const Vec3& target) {
    return std::abs(glm::distance(place, target) -
                    (order->min_range + order->max_range) / 2);
  };
  return off_center(watched_.front()) >
         std::max(off_center(before),
                  kBandInset * (order->max_range - order->min_range) / 2);
}

absl::StatusOr<Vec3> Tactician::Choose(const Vec3& position,
                                       std::vector<Vec3> taken,
                                       Planner& planner,
                                       Interrupt interrupt) const {
  const bool hides = std::holds_alternative<Hide>(order_);
  absl::StatusOr<Places> places;
  if (hides) {
    Cover cover = CoverFrom(position);
    cover.taken = std::move(taken);
    places = FindPlaces(snapshot_, cover, planner, interrupt);
  } else {
    Vantage whole = VantageFrom(position);
    whole.taken = std::move(taken);
    Vantage inner = whole;
    inner.min_range += kBandInset * (whole.max_range - whole.min_range);
    inner.max_range -= kBandInset * (whole.max_range - whole.min_range);
    places = FindPlaces(snapshot_, inner, planner, interrupt);
    if (places.ok() && places->points.empty()) {
      places = FindPlaces(snapshot_, whole, planner, interrupt);
    }
  }
  if (absl::IsCancelled(places.status())) return places.status();
  if (!places.ok()) return absl::NotFoundError(places.status().message());
  if (!places->points.empty()) return places->points.front();
  return absl::NotFoundError(
      hides ? "no place within the order's distance is hidden from the threats"
            : "no place that the agent can reach sees the target from within "
              "the order's bands");
}

}  // namespace airlane
