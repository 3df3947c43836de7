#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/vec.h"

namespace lambent {

struct Plane {
  Vec3d normal;
  double offset;

  double height_of(Vec3d point) const { return dot(normal, point) - offset; }
  Plane flipped() const { return {-normal, -offset}; }
};

/// A flat convex polygon in double precision, or nothing.
class Convex {
 public:
  /// Cutting a polygon that has this many corners drops one.
  static constexpr int most_corners = 24;

  Convex() {}  // Not defaulted, so that the unused corners are never filled or copied.
  Convex(const Convex& other) { *this = other; }
  Convex& operator=(const Convex& other) {
    if (this != &other) std::copy_n(other.begin(), count_ = other.count_, corners_.begin());
    return *this;
  }

  void add(Vec3d corner) {
    if (count_ < most_corners) corners_[count_++] = corner;
  }
  int size() const { return count_; }
  bool empty() const { return count_ < 3; }
  Vec3d operator[](int k) const { return corners_[k]; }
  const Vec3d* begin() const { return corners_.data(); }
  const Vec3d* end() const { return corners_.data() + count_; }

  bool rises_above(const Plane& plane, double margin) const {
    return std::any_of(begin(), end(), [&](Vec3d corner) { return plane.height_of(corner) > margin; });
  }

  /// The part above the plane.
  Convex above(const Plane& plane) const {
    Convex part;
    for (int k = 0, before = count_ - 1; k < count_; before = k++) {
      const double from = plane.height_of(corners_[before]), to = plane.height_of(corners_[k]);
      if (from * to < 0) part.add(mix(corners_[before], corners_[k], from / (from - to)));
      if (to >= 0) part.add(corners_[k]);
    }
    return part;
  }

 private:
  std::array<Vec3d, most_corners> corners_;
  int count_ = 0;
};

}  // namespace lambent
