#include "engine/avoidance/claims.h"

#include <algorithm>

#include "engine/avoidance/braking.h"

namespace airlane {
namespace {

// An agent notices those that it would reach in this time, so that it can steer
// round them early.
constexpr double kLookAheadSeconds = 0.3;

// As shares of a radius: how near a still agent notices another, and the gap
// that allows for rounding.
constexpr double kSenseRange = 0.25;
constexpr double kGap = 1e-3;

// An agent leaves a pile once it overlaps fewer than this many.
constexpr size_t kThinnedPile = 3;

bool Overlap(const Aabb& a, const Aabb& b) {
  return MaxComponent(glm::max(a.lo - b.hi, b.lo - a.hi)) <= 0;
}

// For BoundsIndex::Descend(): visits what overlaps a box, the nearest first,
// until it is done.
struct BoxSeeker {
  double Bound(const Aabb& node) const {
    return Overlap(box, node) ? LengthSquared(node.lo + node.hi - twice_center)
                              : kInfinity;
  }
  double score() const { return is_done ? 0 : kInfinity; }

  Aabb box;
  Vec3 twice_center;
  bool is_done = false;
};

// The shortest vector from the segment between 0 and `mine` to the one between
// `offset` and `offset + theirs`. It also gives the point of the second at
// which that ends.
Vec3 Between(const Vec3& mine, const Vec3& offset, const Vec3& theirs,
             Vec3& end) {
  const double a = LengthSquared(mine);
  const double b = glm::dot(mine, theirs);
  const double c = LengthSquared(theirs);
  const double determinant = a * c - b * b;
  const double share = determinant > 1e-12 * a * c
                           ? std::clamp((glm::dot(mine, offset) * c -
                                         glm::dot(theirs, offset) * b) /
                                            determinant,
                                        0.0, 1.0)
                           : 0;
  end = ClosestOnSegment(offset, offset + theirs, mine * share);
  return end - ClosestOnSegment(Vec3(0), mine, end);
}

}  // namespace

void Claims::Reset(std::span<Mover> movers, double seconds) {
  movers_ = movers;
  claims_.clear();
  reaches_.clear();
  for (const Mover& mover : movers) {
    const Vec3 stop = Braking(Braking::kShare * mover.max_acceleration, 0)
                          .StopOf(mover.velocity);
    claims_.push_back({mover.position, stop, mover.radius, mover.height});

    // In one step, the stop moves by the step itself, and by what the change of
    // velocity adds to the braking.
    const double speed = glm::length(mover.velocity);
    const double fastest = std::max(
        speed,
        std::min(mover.max_speed, speed + mover.max_acceleration * seconds));
    const double shift = fastest * seconds * (1 + 1 / Braking::kShare);
    const Vec3 ahead = stop + mover.velocity * kLookAheadSeconds;
    Aabb reach{mover.position + glm::min(stop, 0.0),
               mover.position + glm::max(stop, 0.0)};
    reach = reach.Grown(shift);
    reach.Include({mover.position + ahead, mover.position + ahead});
    if (mover.is_walker()) reach.hi += mover.walls.up() * mover.height;
    reaches_.push_back(reach.Grown(mover.radius * (1 + kSenseRange)));
  }
  index_ = BoundsIndex(
      movers.size(), [&](size_t i) { return reaches_[i]; }, 8);

  runs_.resize(movers.size());
  pairs_.clear();
  for (const uint32_t agent : order()) FindPairs(agent);

  // An agent in a pile has stopped looking, but must still keep off the agents
  // outside the pile, which have found it.
  if (std::ranges::none_of(movers, &Mover::is_piled)) return;
  std::vector<std::pair<uint32_t, uint32_t>> outsiders;
  for (uint32_t agent = 0; agent < movers.size(); ++agent) {
    for (uint32_t i = runs_[agent].begin; i < runs_[agent].end; ++i) {
      if (movers[pairs_[i]].is_piled) outsiders.emplace_back(pairs_[i], agent);
    }
  }
  std::ranges::sort(outsiders);
  for (const auto& [agent, outsider] : outsiders) {
    Run& run = runs_[agent];
    if (run.begin == run.end) run.begin = static_cast<uint32_t>(pairs_.size());
    pairs_.push_back(outsider);
    run.end = static_cast<uint32_t>(pairs_.size());
  }
}

[[gnu::flatten]] void Claims::FindPairs(uint32_t agent) {
  Mover& mover = movers_[agent];
  const size_t begin = pairs_.size();
  const size_t pile = mover.is_piled ? kThinnedPile : kPile;
  size_t overlaps = 0;
  BoxSeeker seeker{reaches_[agent], mover.position * 2.0};
  index_.Descend(seeker, [&](size_t other) {
    if (other == agent || !Overlap(seeker.box, reaches_[other])) return;
    pairs_.push_back(static_cast<uint32_t>(other));
    const double apart = mover.radius + claims_[other].radius;
    if (LengthSquared(claims_[other].position - mover.position) <
            apart * apart &&
        (mover.avoids & movers_[other].groups) != 0) {
      seeker.is_done = ++overlaps >= pile;
    }
  });
  mover.is_piled = seeker.is_done;
  if (mover.is_piled) pairs_.resize(begin);
  runs_[agent] = {static_cast<uint32_t>(begin),
                  static_cast<uint32_t>(pairs_.size())};
}

[[gnu::flatten]] std::span<const Neighbour> Claims::NeighboursOf(
    uint32_t agent) {
  neighbours_.clear();
  const Mover& mover = movers_[agent];
  for (uint32_t i = runs_[agent].begin; i < runs_[agent].end; ++i) {
    const uint32_t other = pairs_[i];
    if ((mover.avoids & movers_[other].groups) != 0) {
      neighbours_.push_back(PlaneBetween(agent, other));
    }
  }
  return neighbours_;
}

Neighbour Claims::PlaneBetween(uint32_t agent, uint32_t other) const {
  Claim mine = claims_[agent];
  Claim theirs = claims_[other];
  Vec3 offset = theirs.position - mine.position;
  const double apart = mine.radius + theirs.radius;

  // Beside a walker, which is an upright cylinder, a flyer counts as one too.
  if (mine.height > 0 || theirs.height > 0) {
    const Vec3 up = movers_[agent].walls.up();
    const auto top = [](const Claim& claim) {
      return claim.height > 0 ? claim.height : claim.radius;
    };
    const auto bottom = [](const Claim& claim) {
      return claim.height > 0 ? 0 : claim.radius;
    };
    const double rise = glm::dot(offset, up);
    const double climb = glm::dot(mine.stop, up);
    const double their_climb = glm::dot(theirs.stop, up);
    const double above =
        rise + std::min(0.0, their_climb) - top(mine) - bottom(theirs);
    const double below =
        -rise - std::max(0.0, their_climb) - top(theirs) - bottom(mine);
    if (above > std::max(0.0, climb)) {
      return {other, Neighbour::Kind::kApart, up, above * (1 - kGap)};
    }
    if (below > std::max(0.0, -climb)) {
      return {other, Neighbour::Kind::kApart, -up, below * (1 - kGap)};
    }
    offset -= up * rise;
    mine.stop -= up * climb;
    theirs.stop -= up * their_climb;
  }

  Vec3 end(0);
  const Vec3 between = Between(mine.stop, offset, theirs.stop, end);
  if (const double distance = glm::length(between); distance >= apart) {
    const Vec3 toward = between / distance;
    return {other, Neighbour::Kind::kApart, toward,
            std::max(0.0, glm::dot(end, toward) - apart * (1 + kGap))};
  }
  const bool overlaps = LengthSquared(offset) < apart * apart;
  if (offset == Vec3(0)) {
    offset =
        PointInBall(movers_[other].seed) - PointInBall(movers_[agent].seed);
  }
  return {other,
          overlaps ? Neighbour::Kind::kOverlapping
                   : Neighbour::Kind::kOnCollisionCourse,
          UnitOrZero(offset), 0};
}

}  // namespace airlane
