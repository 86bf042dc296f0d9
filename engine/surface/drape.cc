#include "engine/surface/drape.h"

#include <algorithm>

#include "engine/surface/trace_line.h"

namespace airlane {

absl::Status Drape::Lay(const Ground& ground, std::span<const Footing> walk,
                        Line& line) {
  const Axes& axes = ground.axes();
  line = {walk.front().point};
  for (size_t i = 1; i < walk.size(); ++i) {
    if (!Measure(ground, walk[i - 1], walk[i])) {
      return absl::InternalError("a walk left the ground; please report this");
    }
    const PlanPoint from = axes.Flat(walk[i - 1].point);
    const PlanPoint delta = axes.Flat(walk[i].point) - from;
    AllowForSteps(std::max(2.0, ground.gait().radius) / glm::length(delta));
    for (size_t at = Farthest(0); at + 1 < samples_.size(); at = Farthest(at)) {
      line.push_back(
          axes.Raise(from + delta * samples_[at].along, samples_[at].ground));
    }
    line.push_back(walk[i].point);
  }
  return absl::OkStatus();
}

// Samples the ground under a segment: at its two ends, halfway through each
// cell, and on the higher side of each border between cells.
bool Drape::Measure(const Ground& ground, const Footing& from,
                    const Footing& to) {
  const Gait& gait = ground.gait();
  const PlanPoint start = ground.axes().Flat(from.point);
  const PlanPoint end = ground.axes().Flat(to.point);
  samples_.clear();
  steps_.clear();
  const auto sample_cell = [&](const Stance& stance, double enter,
                               double leave) {
    const FloorCell& cell = *stance.cell;
    const PlanPoint offset = start - PlanPoint(stance.column) - 0.5;
    const double room = InVoxels(cell.ceiling - gait.height);
    const auto sample_at = [&](double along) {
      const double height = cell.HeightAt(offset + (end - start) * along);
      return Sample{along, height, std::min(room, height + kSag),
                    std::min(room, height + kSag + InVoxels(gait.step))};
    };
    if (const Sample entry = sample_at(enter); samples_.empty()) {
      samples_.push_back(entry);
    } else {
      Sample& edge = samples_.back();
      if (std::abs(edge.ground - entry.ground) > kSag) {
        steps_.push_back(samples_.size() - 1);
      }
      edge.ground = std::max(edge.ground, entry.ground);
      edge.limit = std::min(edge.limit, entry.limit);
      edge.highest = std::min(edge.limit, edge.ground + kSag);
    }
    // Skip a cell that the line only clips at its very corner.
    if (leave - samples_.back().along < 1e-9) return;
    samples_.push_back(sample_at((enter + leave) / 2));
    samples_.push_back(sample_at(leave));
  };
  Stance stance = from.stance;
  return TraceLine(ground, stance, start, end, 0, sample_cell) &&
         stance.cell == to.stance.cell;
}

// A walker rests on the highest ground under any of it, so a flight of stairs
// becomes a ramp over their edges.
void Drape::AllowForSteps(double reach) {
  for (const size_t step : steps_) {
    const Sample top = samples_[step];
    const auto raise = [&](Sample& sample) {
      if (std::abs(sample.along - top.along) > reach) return false;
      sample.highest =
          std::min(sample.limit, std::max(sample.highest, top.ground + kSag));
      return true;
    };
    size_t before = step;
    while (before > 0 && raise(samples_[before - 1])) --before;
    size_t after = step + 1;
    while (after < samples_.size() && raise(samples_[after])) ++after;
  }
}

size_t Drape::Farthest(size_t from) const {
  const Sample& anchor = samples_[from];
  double least = -kInfinity;
  double most = kInfinity;
  size_t farthest = from + 1;
  for (size_t i = from + 1; i < samples_.size() && least <= most; ++i) {
    const Sample& sample = samples_[i];
    const double per_share = 1 / (sample.along - anchor.along);
    const double slope = (sample.ground - anchor.ground) * per_share;
    if (slope >= least && slope <= most) farthest = i;
    least = std::max(least, slope - kSag * per_share);
    most = std::min(most, (sample.highest - anchor.ground) * per_share);
  }
  return farthest;
}

}  // namespace airlane
