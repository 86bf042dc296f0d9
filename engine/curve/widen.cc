#include "engine/curve/widen.h"

#include <algorithm>
#include <array>
#include <vector>

namespace airlane {
namespace {

constexpr int kPasses = 14;
constexpr size_t kMaxNodes = 4096;

// Points go this far beyond the margin, so that the chords between them, which
// cut corners, still have it.
constexpr double kOvershoot = 1.15;

// The elastic band method: nodes on the line are pushed away from the barriers,
// and a node is added wherever a segment has less room than its two ends.
class Widener {
 public:
  Widener(const Airspace& airspace, const Line& line)
      : airspace_(airspace), wanted_(kOvershoot * airspace.margin) {
    for (const GridPoint& point : line) nodes_.push_back(NodeAt(point));
  }

  // Returns whether anything changed.
  bool Pass() {
    bool changed = Subdivide();
    for (size_t i = 1; i + 1 < nodes_.size(); ++i) {
      if (nodes_[i].settled) continue;
      const bool moved = Push(i);
      nodes_[i].settled = !moved;
      if (moved) Unsettle(i);
      changed = changed || moved;
    }
    return changed;
  }

  // The line, without the nodes that add no clearance.
  Line Simplified() const {
    Line line = {nodes_.front().point};
    for (size_t at = 0; at + 1 < nodes_.size();) {
      size_t next = at + 1;
      while (next + 1 < nodes_.size() && CanSkip(at, next + 1)) ++next;
      line.push_back(nodes_[next].point);
      at = next;
    }
    return line;
  }

 private:
  struct BandNode {
    GridPoint point;
    Airspace::Room room;
    bool settled = false;
    bool link_checked = false;  // For the segment from the previous node.
  };

  BandNode NodeAt(const GridPoint& point) const {
    return {point, airspace_.RoomAlong(point, point, wanted_)};
  }

  void Unsettle(size_t i) {
    nodes_[i - 1].settled = nodes_[i + 1].settled = false;
    nodes_[i].link_checked = nodes_[i + 1].link_checked = false;
  }

  bool NeedsNode(const BandNode& a, const BandNode& b) const {
    const double margin = airspace_.margin;
    const double length = glm::distance(a.point, b.point);
    const double least = std::min(a.room.size, b.room.size);
    const double most = std::max({a.room.size, b.room.size, 0.25});
    if (length < most / 2) return false;
    const double room = airspace_.RoomAlong(a.point, b.point, margin).size;
    return room < margin &&
           (room < 0.9 * least || least >= margin || length > 3 * most);
  }

  bool Subdivide() {
    if (nodes_.size() >= kMaxNodes) return false;
    std::vector<BandNode> nodes = {nodes_.front()};
    for (size_t i = 1; i < nodes_.size(); ++i) {
      BandNode next = nodes_[i];
      if (!next.link_checked && NeedsNode(nodes.back(), next)) {
        nodes.push_back(NodeAt((nodes.back().point + next.point) * 0.5));
      } else {
        next.link_checked = true;
      }
      nodes.push_back(next);
    }
    nodes_.swap(nodes);
    return nodes_.size() > nodes.size();
  }

  // Moves a node at right angles to the line. If nodes could move along it,
  // they would slide out of narrow gaps.
  bool Push(size_t i) {
    BandNode& node = nodes_[i];
    if (node.room.size >= 0.97 * wanted_) return false;
    const GridPoint& before = nodes_[i - 1].point;
    const GridPoint& after = nodes_[i + 1].point;
    const GridPoint along = UnitOrZero(UnitOrZero(node.point - before) +
                                       UnitOrZero(after - node.point));
    const auto across = [&](const GridPoint& way) {
      return way - along * glm::dot(way, along);
    };
    const Airspace::Requirements required{
        0, airspace_.zone_costs.Along(std::array{before, node.point, after}) +
               0.001};

    GridPoint way = across(node.room.away);
    double step =
        std::min(wanted_ - node.room.size, std::max(node.room.size, 1.0) * 4);
    for (int tries = 0; tries < 6 && glm::length(way) > 0.2; ++tries) {
      const BandNode moved = NodeAt(airspace_.band.Clamp(
          node.point + way * (step / std::max(LengthSquared(way), 0.5))));
      if (moved.room.size > node.room.size + 0.2 * step &&
          airspace_.Allows(std::array{before, moved.point, after}, required)) {
        node = moved;
        return true;
      }
      // A second barrier may be in the way: head out from between the two.
      const GridPoint between = across(node.room.away + moved.room.away);
      if (tries % 2 == 0 && glm::length(between) > 0.4) {
        way = glm::normalize(between);
      } else {
        way = across(node.room.away);
        step /= 3;
      }
    }
    return false;
  }

  bool CanSkip(size_t first, size_t last) const {
    const std::array chord = {nodes_[first].point, nodes_[last].point};
    bool stays_near = true;
    double zone_cost =
        airspace_.zone_costs.Along(nodes_[last - 1].point, chord[1]);
    for (size_t i = first + 1; i < last; ++i) {
      const BandNode& node = nodes_[i];
      const double off = glm::distance(
          node.point, ClosestOnSegment(chord[0], chord[1], node.point));
      stays_near = stays_near && off <= 0.1 * node.room.size;
      zone_cost += airspace_.zone_costs.Along(nodes_[i - 1].point, node.point);
    }
    const double margin = airspace_.margin;
    const auto is_tight = [&](const BandNode& node) {
      return node.room.size < margin;
    };
    const bool may_be_tight =
        stays_near && std::any_of(&nodes_[first], &nodes_[last] + 1, is_tight);
    return airspace_.Allows(chord,
                            {may_be_tight ? 0 : margin, zone_cost + 0.001});
  }

  const Airspace& airspace_;
  double wanted_;
  std::vector<BandNode> nodes_;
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
