#include "engine/agents/corridor.h"

#include <algorithm>

namespace airlane {

void Corridor::Set(std::span<const Vec3> points, const Vec3& up) {
  corners_.clear();
  for (size_t i = points.size(); i-- > 0;) {
    Vec3 leg = i > 0 ? points[i] - points[i - 1] : Vec3(0);
    leg = UnitOrZero(leg - up * glm::dot(leg, up));
    const bool is_corner =
        corners_.empty() || i == 0 ||
        (leg != Vec3(0) && glm::dot(leg, corners_.back().approach) < 1 - 1e-9);
    if (is_corner) corners_.push_back({points[i], leg, 0});
  }
  Measure();
}

void Corridor::Measure() {
  for (size_t i = 1; i < corners_.size(); ++i) {
    corners_[i].distance_left =
        corners_[i - 1].distance_left +
        glm::distance(corners_[i].point, corners_[i - 1].point);
  }
}

void Corridor::Advance(const Mover& mover, double near, double shortcut_range) {
  while (corners_.size() > 1) {
    const Corner& corner = corners_.back();
    Vec3 offset = mover.position - corner.point;
    if (mover.is_walker() &&
        std::abs(glm::dot(offset, mover.walls.up())) < mover.height) {
      offset -= mover.walls.up() * glm::dot(offset, mover.walls.up());
    }
    const double distance = glm::length(offset);
    const bool is_passed =
        distance <= near || (glm::dot(offset, corner.approach) > 0 &&
                             distance <= 4 * near + mover.radius);
    const Vec3& after = corners_.end()[-2].point;
    // Another agent may be on the corner. Pressed to a wall, this one is in a
    // blocked voxel, so it tests the exact shapes.
    const bool is_crowded_out =
        mover.is_held && !mover.is_walker() && distance <= 3 * mover.radius;
    if (!is_passed &&
        !(distance <= shortcut_range &&
          mover.walls.IsOpen(mover.position, after)) &&
        !(is_crowded_out &&
          !mover.walls.SweepBarriers(mover.position, after,
                                     0.75 * mover.walls.radius))) {
      return;
    }
    corners_.pop_back();
  }
}

bool Corridor::MoveEnd(const Mover& mover, const Vec3& end) {
  const Vec3& from = is_on_last_leg() ? mover.position : corners_[1].point;
  if (!mover.walls.IsOpen(from, end)) return false;
  corners_.front().point = end;
  Measure();
  return true;
}

double Corridor::CornerSpeed(const Vec3& position) const {
  if (is_on_last_leg()) return 0;
  const double cosine =
      glm::dot(UnitOrZero(next() - position), corners_.end()[-2].approach);
  return std::max(0.25, cosine);
}

bool Corridor::IsObstructed(const Mover& mover) const {
  // A path may graze an obstacle, and the agent slides past what is no deeper
  // than this.
  const double distance = mover.walls.radius * 0.75;
  const Vec3 lift = mover.walls.up() * (mover.height / 2);
  Vec3 from = mover.position;
  for (size_t i = corners_.size(); i-- > 0; from = corners_[i].point) {
    if (mover.walls.IsObstructed(from + lift, corners_[i].point + lift,
                                 distance)) {
      return true;
    }
  }
  return false;
}

bool Corridor::Crosses(const Vec3& position, const Aabb& box) const {
  Vec3 from = position;
  for (size_t i = corners_.size(); i-- > 0; from = corners_[i].point) {
    if (box.IsCrossedBy(from, corners_[i].point)) return true;
  }
  return box.Contains(position);
}

void Corridor::Carry(const RigidFrame& from, const RigidFrame& to) {
  for (Corner& corner : corners_) {
    corner.point = to.Carry(from, corner.point);
    corner.approach = to.axes() * (corner.approach * from.axes());
  }
}

void Corridor::AppendPoints(const Vec3& position,
                            std::vector<Vec3>& points) const {
  points.push_back(position);
  for (size_t i = corners_.size(); i-- > 0;) {
    points.push_back(corners_[i].point);
  }
}

}  // namespace airlane
