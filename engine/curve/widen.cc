#include "engine/curve/widen.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace airlane {
namespace {

constexpr int kPasses = 14;
constexpr size_t kMostBeads = 4096;

// Points go this far beyond the margin, so that the chords between them, which
// cut corners, still have it.
constexpr double kOvershoot = 1.15;

// An elastic band: beads on the line are pushed away from the barriers, and a
// new one goes wherever the line between two is tighter than they are.
class Widener {
 public:
  Widener(const Airspace& airspace, const Line& line)
      : airspace_(airspace), wanted_(kOvershoot * airspace.margin) {
    for (const GridPoint& point : line) beads_.push_back(BeadAt(point));
  }

  // Returns whether anything changed.
  bool Pass() {
    bool changed = Thread();
    for (size_t i = 1; i + 1 < beads_.size(); ++i) {
      if (beads_[i].settled) continue;
      const bool moved = Push(i);
      beads_[i].settled = !moved;
      if (moved) Unsettle(i);
      changed = changed || moved;
    }
    return changed;
  }

  // Leaves out the beads that do nothing for the room.
  Line Simplified() const {
    Line line = {beads_.front().point};
    for (size_t at = 0; at + 1 < beads_.size();) {
      size_t next = at + 1;
      while (next + 1 < beads_.size() && CanSkip(at, next + 1)) ++next;
      line.push_back(beads_[next].point);
      at = next;
    }
    return line;
  }

 private:
  struct Bead {
    GridPoint point;
    Airspace::Room room;
    bool settled = false;
    bool link_checked = false;  // That from the bead before.
  };

  Bead BeadAt(const GridPoint& point) const {
    return {point, airspace_.RoomAlong(point, point, wanted_)};
  }

  void Unsettle(size_t i) {
    beads_[i - 1].settled = beads_[i + 1].settled = false;
    beads_[i].link_checked = beads_[i + 1].link_checked = false;
  }

  bool NeedsBead(const Bead& a, const Bead& b) const {
    const double margin = airspace_.margin;
    const double length = glm::distance(a.point, b.point);
    const double least = std::min(a.room.size, b.room.size);
    const double most = std::max({a.room.size, b.room.size, 0.25});
    if (length < most / 2) return false;
    const double room = airspace_.RoomAlong(a.point, b.point, margin).size;
    return room < margin &&
           (room < 0.9 * least || least >= margin || length > 3 * most);
  }

  bool Thread() {
    if (beads_.size() >= kMostBeads) return false;
    std::vector<Bead> beads = {beads_.front()};
    for (size_t i = 1; i < beads_.size(); ++i) {
      Bead next = beads_[i];
      if (!next.link_checked && NeedsBead(beads.back(), next)) {
        beads.push_back(BeadAt((beads.back().point + next.point) * 0.5));
      } else {
        next.link_checked = true;
      }
      beads.push_back(next);
    }
    beads_.swap(beads);
    return beads_.size() > beads.size();
  }

  // Moves a bead across the line. Along it, beads would slip out of the
  // narrows.
  bool Push(size_t i) {
    Bead& bead = beads_[i];
    if (bead.room.size >= 0.97 * wanted_) return false;
    const GridPoint& before = beads_[i - 1].point;
    const GridPoint& after = beads_[i + 1].point;
    const GridPoint along = UnitOrZero(UnitOrZero(bead.point - before) +
                                       UnitOrZero(after - bead.point));
    const auto across = [&](const GridPoint& way) {
      return way - along * glm::dot(way, along);
    };
    const Airspace::Standard standard{
        0,
        airspace_.tolls.Along(std::array{before, bead.point, after}) + 0.001};

    GridPoint way = across(bead.room.away);
    double step =
        std::min(wanted_ - bead.room.size, std::max(bead.room.size, 1.0) * 4);
    for (int tries = 0; tries < 6 && glm::length(way) > 0.2; ++tries) {
      const Bead moved = BeadAt(airspace_.band.Clamp(
          bead.point + way * (step / std::max(LengthSquared(way), 0.5))));
      if (moved.room.size > bead.room.size + 0.2 * step &&
          airspace_.Admits(std::array{before, moved.point, after}, standard)) {
        bead = moved;
        return true;
      }
      // A second barrier may be in the way: head out from between the two.
      const GridPoint between = across(bead.room.away + moved.room.away);
      if (tries % 2 == 0 && glm::length(between) > 0.4) {
        way = glm::normalize(between);
      } else {
        way = across(bead.room.away);
        step /= 3;
      }
    }
    return false;
  }

  bool CanSkip(size_t first, size_t last) const {
    const std::array chord = {beads_[first].point, beads_[last].point};
    bool stays_near = true;
    double toll = airspace_.tolls.Along(beads_[last - 1].point, chord[1]);
    for (size_t i = first + 1; i < last; ++i) {
      const Bead& bead = beads_[i];
      const double off = glm::distance(
          bead.point, ClosestOnSegment(chord[0], chord[1], bead.point));
      stays_near = stays_near && off <= 0.1 * bead.room.size;
      toll += airspace_.tolls.Along(beads_[i - 1].point, bead.point);
    }
    const double margin = airspace_.margin;
    const auto is_tight = [&](const Bead& bead) {
      return bead.room.size < margin;
    };
    const bool may_be_tight =
        stays_near && std::any_of(&beads_[first], &beads_[last] + 1, is_tight);
    return airspace_.Admits(chord, {may_be_tight ? 0 : margin, toll + 0.001});
  }

  const Airspace& airspace_;
  double wanted_;
  std::vector<Bead> beads_;
};

}  // namespace

void Widen(const Airspace& airspace, Line& line) {
  Widener widener(airspace, line);
  for (int pass = 0; pass < kPasses && widener.Pass(); ++pass) {
    if (airspace.interrupt()) return;
  }
  line = widener.Simplified();
}

}  // namespace airlane
