#include "engine/search/offers.h"

#include <bit>
#include <limits>

namespace airlane {
namespace {

constexpr float kWithdrawn = std::numeric_limits<float>::infinity();

// A key gives up these bits to its offer's row and lane.
constexpr int kOfferBits = 0xf;

// Of ways that are as long, the one that joins later has fewer points.
constexpr float kLeftWeight = 1 + 1e-5F;

// One end of each of four stretches.
struct JunctionLanes {
  using Stretch = GroupRoutes::Stretch;

  JunctionLanes(const std::array<const Stretch*, kLanes>& stretches,
                GroupRoutes::Junction Stretch::*end, const GridPoint& eye) {
    const auto load = [&](size_t lane) {
      const GroupRoutes::Junction& junction = stretches[lane]->*end;
      const glm::vec3 near(junction.point - eye);
      doubt[lane] = static_cast<float>(junction.doubt);
      return std::bit_cast<IntLanes>(
          Lanes{near.x, near.y, near.z, static_cast<float>(junction.left)});
    };
    const auto numbers = std::bit_cast<std::array<Lanes, kLanes>>(
        Transpose(load(0), load(1), load(2), load(3)));
    point = {numbers[0], numbers[1], numbers[2]};
    left = numbers[3];
  }

  std::array<Lanes, 3> point{};
  Lanes left{};
  Lanes doubt{};
};

}  // namespace

IntLanes Offers::Row::IsAt(const glm::vec3& point) const {
  return (points[0] == point.x) & (points[1] == point.y) &
         (points[2] == point.z);
}

void Offers::Row::Withdraw(IntLanes lanes) {
  keys = lanes ? Splat(kWithdrawn) : keys;
}

Offers::Offers(const GroupRoutes& routes, const GridPoint& eye)
    : eye_(eye), stretches_(routes.NearestTo(eye)) {
  const JunctionLanes from(stretches_, &GroupRoutes::Stretch::from, eye);
  const JunctionLanes to(stretches_, &GroupRoutes::Stretch::to, eye);
  Points back;
  for (size_t i = 0; i < 3; ++i) back[i] = from.point[i] - to.point[i];
  abreast_ =
      Min(Max(-Dot(to.point, back) / (Dot(back, back) + 1e-20F), Splat(0)),
          Splat(1));

  IntLanes names{0, 1, 2, 3};
  Lanes share{};
  // Rounding must not put a row before the one above it, nor leave a key
  // subnormal, which a processor may flush.
  Lanes rank = Splat(1e-9F);
  for (Row& row : rows_) {
    for (size_t i = 0; i < 3; ++i) {
      row.points[i] = to.point[i] + share * back[i];
      row.per_voxel[i] = 1 / (row.points[i] + 1e-20F);
    }
    const Lanes away = Sqrt(Dot(row.points, row.points));
    const Lanes left = to.left + share * (from.left - to.left);
    row.lengths = away + left;
    rank = Max(rank, away + left * kLeftWeight);
    const auto bits = std::bit_cast<IntLanes>(rank);
    row.keys = std::bit_cast<Lanes>((bits & ~kOfferBits) | names);
    row.Withdraw(away < static_cast<float>(kInset));
    // The last row's stays.
    least_ = left - (to.doubt + share * (from.doubt - to.doubt)) - away;
    names += int{kLanes};
    share += abreast_ / 2;
  }
}

void Offers::KeepNoLongerThan(Lanes longest) {
  for (Row& row : rows_) row.Withdraw(row.lengths > longest);
}

void Offers::RuleOut(const GridPoint& point) {
  ruled_out_ = point;
  for (Row& row : rows_) row.Withdraw(row.IsAt(glm::vec3(point - eye_)));
}

void Offers::RuleOutBehind(const Cube& blocker) {
  const VoxelBox box = blocker.voxels();
  const glm::vec3 lo(GridPoint(box.lo) - eye_ - kClearance);
  const glm::vec3 hi(GridPoint(box.hi) - eye_ + kClearance);
  for (Row& row : rows_) {
    SegmentLanes inside;
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes per_voxel = row.per_voxel[static_cast<size_t>(axis)];
      inside.Clip(lo[axis] * per_voxel, hi[axis] * per_voxel);
    }
    row.Withdraw(inside.any_left());
  }
}

std::optional<Offers::Offer> Offers::TakeBest() {
  const Lanes best =
      LeastInEveryLane(Min(Min(rows_[0].keys, rows_[1].keys), rows_[2].keys));
  if (best[0] == kWithdrawn) return std::nullopt;
  for (Row& row : rows_) row.Withdraw(row.keys == best);
  const size_t name = std::bit_cast<uint32_t>(best[0]) & kOfferBits;
  const size_t row = name / kLanes;
  const size_t lane = name % kLanes;
  return Offer{
      stretches_[lane]->Back(abreast_[lane] * static_cast<double>(row) / 2),
      least_[lane]};
}

bool Offers::Knows(const GridPoint& point) const {
  return point == ruled_out_ || AnyLane(rows_[0].IsAt(glm::vec3(point - eye_)));
}

}  // namespace airlane
