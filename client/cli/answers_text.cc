#include "client/cli/answers_text.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

std::string Rounded(const Vec3& point) {
  return absl::StrFormat("%.3f,%.3f,%.3f", point.x, point.y, point.z);
}

std::string Extent(double length, double cost, uint32_t goal_index) {
  std::string text = absl::StrFormat("length %.2f", length);
  if (cost > length) absl::StrAppendFormat(&text, ", cost %.2f", cost);
  if (goal_index > 0) {
    absl::StrAppendFormat(&text, ", to other goal %d", goal_index);
  }
  return text;
}

std::string Describe(const Cast::Answer& cast) {
  if (!cast.hit) return "no hit";
  const Hit& hit = *cast.hit;
  const std::string what =
      hit.kind == Hit::Kind::kLevel
          ? "the level"
          : (hit.kind == Hit::Kind::kBody ? "body " : "obstacle ") + hit.name;
  return absl::StrFormat("hit %s after %.3f, at %s, normal %s", what,
                         hit.distance, Rounded(hit.point), Rounded(hit.normal));
}

std::string Describe(const IsFree::Answer& test) {
  return test.free ? "free" : "blocked";
}

std::string Describe(const NearestFree::Answer& nearest) {
  return nearest.point ? ToString(*nearest.point) : "no free point";
}

std::string Describe(const CanReach::Answer& reach) {
  return reach.reachable() ? "reachable" : std::string(ToString(reach.status));
}

std::string Describe(const PathLength::Answer& length) {
  const bool has_path = length.status == PathStatus::kComplete ||
                        length.status == PathStatus::kPartial;
  return std::string(ToString(length.status)) +
         (has_path
              ? ": " + Extent(length.length, length.cost, length.goal_index)
              : "");
}

// Joins one line for each item, or returns `if_none` if there are no items.
template <typename Item, typename Line>
std::string Listed(const std::vector<Item>& items, const char* if_none,
                   Line line) {
  if (items.empty()) return if_none;
  return absl::StrJoin(items, "\n", [&](std::string* out, const Item& item) {
    out->append(line(item));
  });
}

std::string Describe(const RandomPoints::Answer& random) {
  return Listed(random.points, "no free point",
                [](const Vec3& point) { return ToString(point); });
}

std::string Describe(const NearestFootholds::Answer& nearest) {
  return Listed(nearest.footholds, "no foothold", [](const Foothold& foothold) {
    return absl::StrFormat("%s, normal %s, %.3f away", Rounded(foothold.point),
                           Rounded(foothold.normal), foothold.distance);
  });
}

std::string Describe(const LandingPlaces::Answer& places) {
  return Listed(places.landings, "no place to land",
                [](const Landing& landing) {
                  return absl::StrFormat("%s, from a hover at %s",
                                         ToString(landing.point),
                                         ToString(landing.hover));
                });
}

std::string Describe(const DistanceField::Answer& field) {
  return Listed(field.bearings, "no walker", [](const Bearing& bearing) {
    if (bearing.status != PathStatus::kComplete) {
      return std::string(ToString(bearing.status));
    }
    return absl::StrFormat("distance %.2f, direction %s, to the corner at %s",
                           bearing.distance, Rounded(bearing.direction),
                           Rounded(bearing.next));
  });
}

std::string Describe(const Places& places) {
  size_t i = 0;
  return Listed(places.points, "no such place", [&](const Vec3& point) {
    return absl::StrFormat("%s, after a flight of %.2f", ToString(point),
                           places.distances.at(i++));
  });
}

}  // namespace

void PrintSummary(const Path& path) {
  absl::PrintF("%s", ToString(path.status));
  if (!path.message.empty()) absl::PrintF(" (%s)", path.message);
  absl::PrintF(": ");
  if (!path.points.empty()) {
    absl::PrintF("%s, ", Extent(path.length, path.cost, path.goal_index));
  }
  if (!path.times.empty()) absl::PrintF("there at %.2f s, ", path.times.back());
  if (path.curve && !path.curve->times.empty()) {
    absl::PrintF("%.2f s of flight, ", path.curve->times.back());
    if (!path.curve->breach.empty()) {
      absl::PrintF("beyond its limits (%s), ", path.curve->breach);
    }
  }
  absl::PrintF("%s%s%s%d expansions, %.0f µs, revision %d\n",
               path.reused ? "reused, " : "",
               path.start_snapped ? "start snapped, " : "",
               path.goal_snapped ? "goal snapped, " : "", path.expansions,
               Micros(path.search_time), path.revision);
}

void PrintWhole(const Path& path) {
  PrintSummary(path);
  for (size_t i = 0; i < path.points.size(); ++i) {
    absl::PrintF("  %s", Rounded(path.points[i]));
    if (i < path.times.size()) absl::PrintF("  time %.3f", path.times[i]);
    if (path.curve && i < path.curve->speeds.size()) {
      absl::PrintF("  speed %.3f", path.curve->speeds[i]);
    }
    if (i < path.clearances.size()) {
      absl::PrintF("  clearance %.3f", path.clearances[i]);
    }
    for (const PathLink& link : path.links) {
      if (link.index == i) absl::PrintF("  link %s", link.name);
    }
    for (const PathLeg& leg : path.legs) {
      if (leg.first == i) absl::PrintF("  %s", ToString(leg.kind));
    }
    absl::PrintF("%s\n",
                 absl::c_linear_search(path.via_indices, i) ? "  via" : "");
  }
  if (!path.trace) return;
  absl::PrintF("before smoothing:\n");
  for (const Vec3& point : path.trace->raw_points) {
    absl::PrintF("  %s\n", Rounded(point));
  }
  absl::PrintF("cells expanded:\n");
  for (const Aabb& cell : path.trace->cells) {
    absl::PrintF("  %s to %s\n", ToString(cell.lo), ToString(cell.hi));
  }
}

void PrintAnswer(const AnsweredQuery& answered) {
  if (answered.row) absl::PrintF("row %d: ", *answered.row);
  if (!answered.answer.ok()) {
    absl::PrintF("invalid (%s)\n", answered.answer.status().message());
    return;
  }
  absl::PrintF("%s\n",
               std::visit([](const auto& kind) { return Describe(kind); },
                          *answered.answer));
}

void PrintComparison(const std::vector<SettingResult>& comparison) {
  int width = 7;
  for (const SettingResult& result : comparison) {
    width = std::max(width, static_cast<int>(result.setting.size()));
  }
  absl::PrintF("%-*s %12s %11s %11s %11s %10s %7s\n", width, "setting", "cells",
               "complete", "expansions", "micros", "length", "ratio");
  for (const SettingResult& result : comparison) {
    absl::PrintF(
        "%-*s %12.0f %11s %11.0f %11.0f %10.2f %7.3f\n", width, result.setting,
        result.cells, absl::StrFormat("%d/%d", result.complete, result.queries),
        result.expansions, result.micros, result.length, result.length_ratio);
  }
}

}  // namespace airlane
