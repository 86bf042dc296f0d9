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
// A push lasts this many seconds. After kStandoffSeconds in a queue, that grows
// towards kLongestLoan.
constexpr double kLoanLife = 0.1;
constexpr double kLongestLoan = 3;
constexpr double kStandoffSeconds = 4;
// A group takes newcomers for this many seconds. After that, the other
// direction gets its turn.
constexpr double kTurnLength = 4;

// An agent is jammed once it has been held still for this many seconds. Such
// agents step back together, for part of each period.
constexpr double kJamSeconds = 0.75;
constexpr double kStepBackPeriod = 2.5;
constexpr double kStepBackSeconds = 0.7;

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

// The direction in which a pushed agent can give way. If the push leads into a
// wall, as at the bend of a tunnel, that is the direction along the wall that
// has the most room.
Vec3 WayOut(const Mover& mover, const Vec3& push) {
  const auto wall_towards = [&](const Vec3& way, double distance) {
    return mover.walls.SweepBarriers(mover.position,
                                     mover.position + way * distance,
                                     mover.walls.radius / 2);
  };
  const std::optional<Contact> wall = wall_towards(push, 2 * mover.radius);
  if (!wall || glm::dot(wall->normal, push) > -0.7) return push;
  const Vec3 first = Across(wall->normal);
  const Vec3 second = glm::cross(wall->normal, first);
  const double far = 8 * mover.radius;
  Vec3 best = push;
  double most = 0;
  for (int i = 0; i < 9; ++i) {
    const glm::dvec2 mix(glm::ivec2(i % 3, i / 3) - 1);
    const Vec3 way = UnitOrZero(first * mix.x + second * mix.y);
    if (way == Vec3(0) || (mover.is_walker() &&
                           std::abs(glm::dot(way, mover.walls.up())) > 0.1)) {
      continue;
    }
    const double room =
        wall_towards(way, far).value_or(Contact{far, way}).distance *
        (2 + glm::dot(way, push));
    if (room <= most) continue;
    most = room;
    best = way;
  }
  return best;
}

}  // namespace

bool RightOfWay::IsTimeToStepBack() const {
  return std::fmod(now_, kStepBackPeriod) < kStepBackSeconds;
}

Rank RightOfWay::RankOf(const Mover& mover) const {
  Rank own{.tie_break = mover.seed};
  if (IsEscaping(mover)) {
    own.priority = std::numeric_limits<int64_t>::max();
  } else if (mover.is_returning && !IsIdle(mover)) {
    ++own.priority;  // Above only those that hover.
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
  if (mover.is_parting) {
    return wish * (1 - kPartingSpeed) +
           away * (kPartingSpeed * mover.max_speed);
  }

  // Agents that press into one opening together can wedge it, as grain does a
  // hopper. So now and then, all that are jammed step back together.
  if (mover.queue.jammed_seconds > kJamSeconds && IsTimeToStepBack()) {
    const Vec3 effort = UnitOrZero(IsPushed(mover) ? mover.queue.push : wish);
    const Vec3 aside =
        PointInBall(mover.seed + std::bit_cast<uint64_t>(std::floor(4 * now_)));
    return UnitOrZero(aside - effort * 0.75) *
           (kGiveWaySpeed * mover.max_speed);
  }

  if (!IsPushed(mover) || IsEscaping(mover)) {
    return Swerve(mover, neighbours, wish);
  }
  // The harder the push, the less is left of its own wish.
  const double force = glm::length(mover.queue.push);
  Vec3 way = mover.queue.push / force;
  if (mover.queue.lent.ticket != mover.queue.ticket) way = WayOut(mover, way);
  wish -= way * std::min(0.0, glm::dot(wish, way));
  return wish * (1 - force) + way * (force * kGiveWaySpeed * mover.max_speed);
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
    // Against a wall, a neighbour that only touches its side may keep it from
    // sliding.
    const bool wedges = mover.met_wall && made < 0.1 &&
                        each.room < mover.radius / 20 &&
                        glm::dot(UnitOrZero(stop), each.toward) > -0.3;
    return wedges || glm::dot(stop, each.toward) > each.room;
  };
  if (mover.is_piled && mover.met_wall && made < kHeldBelow) ++mover.bounces;
  QueueState& queue = mover.queue;
  const auto blocker = made < kHeldBelow
                           ? std::ranges::find_if(neighbours, blocks)
                           : neighbours.end();
  const bool is_blocked = blocker != neighbours.end();
  if (is_blocked && !IsPushed(mover)) queue.held_by = blocker->index;
  mover.is_held = is_blocked || IsPushed(mover);
  queue.held_seconds =
      std::clamp(queue.held_seconds + (is_blocked ? seconds_ : -seconds_ / 2),
                 0.0, kPatienceWithIdlers);
  // While it steps back, it pushes nobody.
  if (queue.jammed_seconds > kJamSeconds && IsTimeToStepBack()) return;
  const bool is_jammed = mover.is_held && !IsIdle(mover) &&
                         glm::length(mover.velocity) < mover.max_speed / 20;
  queue.jammed_seconds = is_jammed ? queue.jammed_seconds + seconds_ : 0;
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
      !IsEscaping(mover)) {
    return;
  }
  if (made > (IsPushed(mover) ? kHeldBelow : kHinderedBelow) &&
      !IsEscaping(mover)) {
    return;
  }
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

  if (GoTheSameWay(mover, other) && !mover.is_returning &&
      !other.is_returning && !IsPushed(mover) && !IsEscaping(mover)) {
    if (mine.joined < theirs.ticket + kTurnLength) {
      mine.ticket = std::min(mine.ticket, theirs.ticket);
    }
    if (mine.ticket < kInfinity) {
      theirs.ticket = std::min(theirs.ticket, mine.ticket);
      theirs.last_held = mine.last_held = now_;
    }
    // Within one group, the agent in front goes first.
    if (mover.priority == other.priority && !HasLoan(mover) &&
        !HasLoan(other) && !IsEscaping(other)) {
      if (glm::dot(other.position - mover.position, heading + their_heading) >
          0) {
        return;
      }
      goes_first = true;
    }
  }
  if (!goes_first) return;
  // A push that has come round to the group that it started from ends there,
  // unless that group is truly in the way.
  if (IsPushed(mover) && rank.ticket == theirs.ticket &&
      rank.priority == other.priority && !IsIdle(other) &&
      mine.held_seconds < kPatience / 2) {
    return;
  }

  // An agent that hovers is pushed only if there is no way round it, and never
  // by one of lower priority.
  if (IsIdle(other) && other.priority > rank.priority) return;
  const bool is_urgent = IsPushed(mover) || IsEscaping(mover);
  if (IsIdle(other) && !is_urgent &&
      (mover.is_returning || mine.held_seconds < kPatienceWithIdlers)) {
    return;
  }

  // The longer two crowds have stood against each other, the harder and the
  // longer each push.
  const bool is_rival =
      rank.ticket < theirs.ticket && theirs.ticket < kInfinity;
  const double standoff =
      is_rival ? std::clamp((now_ - theirs.joined - kStandoffSeconds) /
                                (6 * kStandoffSeconds),
                            0.0, 1.0)
               : 0;
  const double force = std::clamp(mine.held_seconds / kPatience + 4 * standoff,
                                  is_urgent ? 0.7 : 0.2, 1.0);
  const bool is_leaving =
      !is_urgent && glm::dot(their_heading, blocker.toward) > 0.1;
  if (!is_leaving) {
    theirs.held_by = static_cast<uint32_t>(&mover - movers_.data());
  }
  theirs.lent = rank;
  ++theirs.lent.hops;
  theirs.lent_until =
      now_ +
      std::max(std::lerp(kLoanLife, kLongestLoan, standoff), 2.5 * seconds_);
  // A push leans to the side, so that the other leaves the way as soon as there
  // is room. It drives one of its own group that is abreast back, and any other
  // onward.
  const Vec3 side =
      blocker.toward - heading * glm::dot(blocker.toward, heading);
  const Vec3 aside =
      LengthSquared(side) > 1e-12 ? UnitOrZero(side) : Across(heading);
  const double lean =
      is_rival
          ? 2
          : std::clamp(6 * glm::dot(blocker.toward, heading) - 1, -1.0, 2.0);
  theirs.push =
      is_leaving
          ? Vec3(0)
          : UnitOrZero(blocker.toward + heading * lean + aside * 0.5) * force;
}

}  // namespace airlane
