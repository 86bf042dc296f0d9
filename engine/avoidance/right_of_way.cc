#include "engine/avoidance/right_of_way.h"

#include <algorithm>
#include <bit>

namespace airlane {
namespace {

// An agent is held up if it gets less than this share of its speed. One that is
// already in a queue pushes a little sooner.
constexpr double kHeldBelow = 0.5;
constexpr double kHinderedBelow = 0.8;

// After being held up for this many seconds, an agent pushes with full force.
constexpr double kPatience = 0.25;
// After this many, it also pushes an agent that hovers.
constexpr double kPatienceWithIdlers = 0.75;
// It keeps its ticket for this many seconds after it was last held up.
constexpr double kTicketLife = 1.5;
// A push lasts this many seconds.
constexpr double kLoanLife = 0.1;
// A group takes newcomers for this many seconds. After that, the other
// direction gets its turn.
constexpr double kTurnLength = 4;

// An agent that has been jammed for one to two times kJamSeconds steps back for
// kStepBackSeconds.
constexpr double kJamSeconds = 1;
constexpr double kStepBackSeconds = 0.4;

// The share of its top speed at which an agent gives way, and parts from agents
// that it overlaps.
constexpr double kGiveWaySpeed = 0.5;
constexpr double kPartingSpeed = 0.75;

// Agents try to pass each other at this multiple of their radii, if they would
// meet within this time.
constexpr double kPassingRoom = 1.1;
constexpr double kSwerveSeconds = 0.8;

bool IsIdle(const Mover& mover) { return mover.wish == Vec3(0); }

// Such an agent outranks all others.
bool IsEscaping(const Mover& mover) {
  return mover.is_fleeing || mover.is_parting;
}

// Opposite crowds may slide the same way along a wall, so their goals count
// too.
bool GoTheSameWay(const Mover& a, const Mover& b) {
  return glm::dot(UnitOrZero(a.wish), UnitOrZero(b.wish)) > 0.3 &&
         (!a.goal || !b.goal ||
          glm::dot(*a.goal - a.position, *b.goal - b.position) > 0);
}

}  // namespace

Rank RightOfWay::RankOf(const Mover& mover) const {
  Rank own{.tie_break = mover.seed};
  if (IsEscaping(mover)) {
    own.priority = std::numeric_limits<int64_t>::max();
  } else if (!IsIdle(mover)) {
    own = {mover.priority, mover.queue.ticket, mover.seed};
  }
  return HasLoan(mover) ? std::max(own, mover.queue.lent) : own;
}

Vec3 RightOfWay::Adjust(Mover& mover, std::span<const Neighbour> neighbours,
                        Vec3 wish) const {
  Vec3 away(0);
  for (const Neighbour& each : neighbours) {
    if (each.kind == Neighbour::Kind::kOverlapping) away -= each.toward;
  }
  // Each agent of a pile has a velocity of its own, so the pile expands evenly.
  away = mover.is_piled
             ? PointInBall(uint64_t{mover.bounces} << 32 | mover.seed)
             : UnitOrZero(away);
  mover.is_parting = away != Vec3(0);
  if (mover.is_parting)
    return wish * (1 - kPartingSpeed) +
           away * (kPartingSpeed * mover.max_speed);

  // Agents that press into one opening together can wedge it, as grain does a
  // hopper. So each steps back now and then.
  if (const double wait = kJamSeconds * (1 + mover.seed / 0x1p32);
      mover.queue.jammed_seconds > wait) {
    if (mover.queue.jammed_seconds > wait + kStepBackSeconds)
      mover.queue.jammed_seconds = 0;
    const Vec3 aside =
        PointInBall(mover.seed + std::bit_cast<uint64_t>(std::floor(now_)));
    return UnitOrZero(aside - UnitOrZero(wish)) *
           (kGiveWaySpeed * mover.max_speed);
  }

  if (!IsPushed(mover) || IsEscaping(mover))
    return Swerve(mover, neighbours, wish);
  // The harder the push, the less is left of its own wish.
  const double force = glm::length(mover.queue.push);
  const Vec3 way = mover.queue.push / force;
  wish -= way * std::min(0.0, glm::dot(wish, way));
  return wish * (1 - force) +
         mover.queue.push * (kGiveWaySpeed * mover.max_speed);
}

Vec3 RightOfWay::Swerve(const Mover& mover,
                        std::span<const Neighbour> neighbours,
                        const Vec3& wish) const {
  const double speed = glm::length(wish);
  if (speed == 0) return wish;
  const double horizon = std::min(kSwerveSeconds, mover.wish_distance / speed);
  Vec3 aside(0);
  for (const Neighbour& each : neighbours) {
    const Mover& other = movers_[each.index];
    const Vec3 offset = other.position - mover.position;
    const Vec3 closing = wish - other.velocity;
    const double approach = glm::dot(offset, closing);
    if (approach <= 0 || approach >= horizon * LengthSquared(closing)) continue;
    const double time = approach / LengthSquared(closing);
    const Vec3 miss = closing * time - offset;
    const double room = kPassingRoom * (mover.radius + other.radius);
    const double distance = glm::length(miss);
    if (distance >= room) continue;
    const Vec3 side =
        distance > 1e-6 * room ? miss / distance : Across(closing);
    aside += side * ((room - distance) / std::max(time, kSwerveSeconds / 4));
  }
  return aside == Vec3(0)
             ? wish
             : ClampLength(wish + ClampLength(aside, speed / 2), speed);
}

void RightOfWay::Negotiate(Mover& mover, std::span<const Neighbour> neighbours,
                           const Vec3& stop, double made) const {
  const auto blocks = [&](const Neighbour& each) {
    return glm::dot(stop, each.toward) > each.room;
  };
  if (mover.is_piled && mover.met_wall && made < kHeldBelow) ++mover.bounces;
  QueueState& queue = mover.queue;
  const bool is_blocked =
      made < kHeldBelow && std::ranges::any_of(neighbours, blocks);
  mover.is_held = is_blocked || IsPushed(mover);
  queue.held_seconds =
      std::clamp(queue.held_seconds + (is_blocked ? seconds_ : -seconds_ / 2),
                 0.0, kPatienceWithIdlers);
  const bool is_jammed = mover.is_held && !IsIdle(mover) &&
                         glm::length(mover.velocity) < mover.max_speed / 20;
  queue.jammed_seconds = is_jammed || queue.jammed_seconds > kJamSeconds
                             ? queue.jammed_seconds + seconds_
                             : 0;
  if (mover.is_held && !IsIdle(mover)) {
    queue.last_held = now_;
    queue.joined = std::min(queue.joined, now_);
    // No two groups may have the same ticket.
    queue.ticket =
        std::min(queue.ticket, now_ + seconds_ * mover.seed / 0x1p32);
  } else if (now_ > queue.last_held + kTicketLife) {
    queue.ticket = queue.joined = kInfinity;
  }
  if (!is_blocked && queue.ticket == kInfinity && !HasLoan(mover) &&
      !IsEscaping(mover))
    return;
  if (made > (IsPushed(mover) ? kHeldBelow : kHinderedBelow) &&
      !IsEscaping(mover))
    return;
  for (const Neighbour& each : neighbours) {
    if (blocks(each)) Meet(mover, each, UnitOrZero(stop));
  }
}

void RightOfWay::Meet(Mover& mover, const Neighbour& blocker,
                      const Vec3& heading) const {
  Mover& other = movers_[blocker.index];
  QueueState& mine = mover.queue;
  QueueState& theirs = other.queue;
  const Vec3 their_heading = UnitOrZero(other.wish);
  const Rank rank = RankOf(mover);
  bool goes_first = RankOf(other) < rank;

  if (GoTheSameWay(mover, other) && !IsPushed(mover) && !IsEscaping(mover)) {
    if (mine.joined < theirs.ticket + kTurnLength)
      mine.ticket = std::min(mine.ticket, theirs.ticket);
    if (mine.ticket < kInfinity) {
      theirs.ticket = std::min(theirs.ticket, mine.ticket);
      theirs.last_held = mine.last_held = now_;
    }
    // Within one group, the agent in front goes first.
    if (mover.priority == other.priority && !HasLoan(mover) &&
        !HasLoan(other) && !IsEscaping(other)) {
      if (glm::dot(other.position - mover.position, heading + their_heading) >
          0)
        return;
      goes_first = true;
    }
  }
  if (!goes_first) return;
  // A push that has come round to the group that it started from ends there,
  // unless that group is truly in the way.
  if (IsPushed(mover) && rank.ticket == theirs.ticket &&
      rank.priority == other.priority && !IsIdle(other) &&
      mine.held_seconds < kPatience / 2)
    return;

  // An agent that hovers is pushed only if there is no way round it.
  const bool is_urgent = IsPushed(mover) || IsEscaping(mover);
  if (IsIdle(other) && !is_urgent && mine.held_seconds < kPatienceWithIdlers)
    return;

  const double force =
      std::clamp(mine.held_seconds / kPatience, is_urgent ? 0.7 : 0.2, 1.0);
  const bool is_leaving =
      !is_urgent && glm::dot(their_heading, blocker.toward) > 0.1;
  theirs.lent = rank;
  ++theirs.lent.hops;
  theirs.lent_until = now_ + std::max(kLoanLife, 2.5 * seconds_);
  // A push leans to the side, so that the other leaves the way as soon as there
  // is room.
  const Vec3 side =
      blocker.toward - heading * glm::dot(blocker.toward, heading);
  const Vec3 aside =
      LengthSquared(side) > 1e-12 ? UnitOrZero(side) : Across(heading);
  theirs.push =
      is_leaving
          ? Vec3(0)
          : UnitOrZero(blocker.toward + heading * 2.0 + aside * 0.5) * force;
}

}  // namespace airlane
