#include "client/import/triangulate.h"

#include <algorithm>

namespace airlane {
namespace {

// The corners of a polygon that are not yet clipped, projected along the axis
// nearest to its normal.
class Outline {
 public:
  explicit Outline(std::span<const Vec3> polygon)
      : corners_(polygon.begin(), polygon.end()) {
    Vec3 area(0);
    for (size_t i = 2; i < polygon.size(); ++i) {
      area += glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    }
    while (std::abs(area[axis_]) < MaxComponent(glm::abs(area))) ++axis_;
    sign_ = area[axis_] < 0 ? -1 : 1;
  }

  bool FanFits() const {
    for (size_t i = 2; i < corners_.size(); ++i) {
      if (Turn(corners_[0], corners_[i - 1], corners_[i]) < 0) return false;
    }
    return true;
  }

  // Clips ears until a triangle is left, or no corner is an ear.
  void ClipEars(std::vector<Triangle>& triangles) {
    for (size_t at = 0, tried = 0;
         corners_.size() > 3 && tried < corners_.size();) {
      const size_t count = corners_.size();
      at %= count;
      const Triangle ear{{corners_[(at + count - 1) % count], corners_[at],
                          corners_[(at + 1) % count]}};
      if (IsEar(ear)) {
        triangles.push_back(ear);
        corners_.erase(corners_.begin() + static_cast<ptrdiff_t>(at));
        tried = 0;
      } else {
        ++at;
        ++tried;
      }
    }
  }

  void Fan(std::vector<Triangle>& triangles) const {
    for (size_t i = 2; i < corners_.size(); ++i) {
      triangles.push_back({{corners_[0], corners_[i - 1], corners_[i]}});
    }
  }

 private:
  // Positive if a, b and c wind the same way as the outline.
  double Turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return sign_ * glm::cross(b - a, c - a)[axis_];
  }

  bool IsEar(const Triangle& ear) const {
    const Vec3& a = ear.corners[0];
    const Vec3& b = ear.corners[1];
    const Vec3& c = ear.corners[2];
    if (const double turn = Turn(a, b, c); turn <= 0) return turn == 0;
    // An outline that reaches a hole through a slit passes some points twice.
    return std::none_of(corners_.begin(), corners_.end(), [&](const Vec3& p) {
      return p != a && p != b && p != c && Turn(a, b, p) >= 0 &&
             Turn(b, c, p) >= 0 && Turn(c, a, p) >= 0;
    });
  }

  std::vector<Vec3> corners_;
  int axis_ = 0;
  double sign_ = 1;
};

}  // namespace

void Triangulate(std::span<const Vec3> polygon,
                 std::vector<Triangle>& triangles) {
  if (polygon.size() < 3) return;
  Outline outline(polygon);
  if (!outline.FanFits()) outline.ClipEars(triangles);
  outline.Fan(triangles);
}

}  // namespace airlane
