#include "engine/search/smoothing/string_puller.h"

#include "engine/base/invariant.h"

namespace airlane {
namespace {

// A shortcut that saves less than this fraction of the path's length is not
// worth a line-of-sight test.
constexpr double kWorthwhileGain = 1.5e-4;

double LengthVia(const GridPoint& from, const GridPoint& via,
                 const GridPoint& to) {
  return glm::distance(from, via) + glm::distance(via, to);
}

// Slides a corner towards its neighbour `along`, as far as its other neighbour
// stays in sight.
GridPoint Slide(const SmoothingSpace& space, GridPoint corner,
                const GridPoint& along, const GridPoint& other,
                double least_gain) {
  const auto gains = [&](const GridPoint& step) {
    return LengthVia(along, corner, other) -
               LengthVia(along, corner + step, other) >
           least_gain;
  };
  // Most corners are tight already, which the least step shows in one test.
  GridPoint least = (along - corner) * 0.5;
  if (!gains(least)) return corner;
  while (gains(least * 0.5)) least *= 0.5;
  if (!space.Sees(corner + least, other)) return corner;
  corner += least;

  for (GridPoint step = (along - corner) * 0.5; gains(step); step *= 0.5) {
    if (space.Sees(corner + step, other)) corner += step;
  }
  return corner;
}

// Appends the two ends of a clear cut across the corner to `line`, or the
// corner itself if there is no such cut.
void Bevel(const SmoothingSpace& space, const GridPoint& corner,
           const GridPoint& next, double least_gain, Line& line) {
  const GridPoint back = line.back() - corner;
  const GridPoint ahead = next - corner;
  for (double depth = std::min(glm::length(back), glm::length(ahead)) / 2;
       2 * depth > least_gain; depth /= 2) {
    const GridPoint from = corner + glm::normalize(back) * depth;
    const GridPoint to = corner + glm::normalize(ahead) * depth;
    if (2 * depth - glm::distance(from, to) <= least_gain) break;
    if (space.Sees(from, to)) {
      line.insert(line.end(), {from, to});
      return;
    }
  }
  line.push_back(corner);
}

// Drops or slides each corner. A corner lies on a portal's edge, which is often
// only a seam between boxes in open air, with room to cut inside it.
void SlideCorners(const SmoothingSpace& space, double least_gain, Line& line) {
  size_t kept = 0;
  for (size_t i = 1; i + 1 < line.size(); ++i) {
    const GridPoint before = line[kept];
    const GridPoint after = line[i + 1];
    if (space.Sees(before, after)) continue;
    const GridPoint slid = Slide(space, line[i], before, after, least_gain);
    line[++kept] = Slide(space, slid, after, before, least_gain);
  }
  line[++kept] = line.back();
  line.resize(kept + 1);
}

}  // namespace

Line& StringPuller::Pull(const SmoothingSpace& space,
                         std::span<const VoxelBox> corridor) {
  AIRLANE_ASSERT(!corridor.empty());
  string_.Pull(space.start(), corridor, space.end(), space.inset());
  LayOut(space, corridor);
  SkipBends(space);
  const double least_gain = LengthOf(points_) * kWorthwhileGain;
  SlideCorners(space, least_gain, points_);
  BevelCorners(space, least_gain);
  return points_;
}

void TightenCorners(const SmoothingSpace& space, Line& line) {
  SlideCorners(space, LengthOf(line) * kWorthwhileGain, line);
}

// Each box gets its own copy of the points at which the line enters and leaves
// it, moved just inside. Every segment then lies well within one box, or passes
// squarely through one portal.
void StringPuller::LayOut(const SmoothingSpace& space,
                          std::span<const VoxelBox> corridor) {
  const Line& crossings = string_.crossings();
  points_ = {crossings.front()};
  for (size_t i = 0; i < corridor.size(); ++i) {
    points_.push_back(space.ClampInto(corridor[i], crossings[i]));
    points_.push_back(space.ClampInto(corridor[i], crossings[i + 1]));
  }
  points_.push_back(crossings.back());
}

// Joins each point straight to the last bend that is in sight of it.
void StringPuller::SkipBends(const SmoothingSpace& space) {
  const std::vector<size_t>& bends = string_.bends();
  const auto point_past = [&](size_t bend) { return 2 * bends[bend] + 1; };
  size_t kept = 0;
  size_t next_bend = 1;
  for (size_t at = 0; at + 1 < points_.size();) {
    const auto sees = [&](size_t i) {
      return space.Sees(points_[i], points_[at]);
    };
    while (point_past(next_bend) <= at) ++next_bend;
    size_t seen = at;
    for (size_t bend = next_bend + 1;
         bend < bends.size() && sees(point_past(bend)); ++bend) {
      seen = point_past(bend);
    }
    if (seen == at) {
      // Only the very next point is sure to be in sight.
      seen = point_past(next_bend);
      while (seen > at + 1 && !sees(seen)) --seen;
    }
    points_[++kept] = points_[seen];
    at = seen;
  }
  points_.resize(kept + 1);
}

// Both segments of a corner may graze a round obstacle, which leaves room to
// cut the corner between them.
void StringPuller::BevelCorners(const SmoothingSpace& space,
                                double least_gain) {
  bevelled_ = {points_.front()};
  for (size_t i = 1; i + 1 < points_.size(); ++i) {
    Bevel(space, points_[i], points_[i + 1], least_gain, bevelled_);
  }
  bevelled_.push_back(points_.back());
  points_.swap(bevelled_);
}

}  // namespace airlane
