#pragma once

#include "core/vec.h"

namespace lambent {

/// Weighted least squares for a plane through values about the origin.
class PlaneFit {
 public:
  void add(Vec2 place, Rgb value, float weight, float spacing) {
    weight_ += weight;
    place_ += weight * place;
    moments_ += weight * Vec3(square(place.x) + slope_damping * square(spacing), place.x * place.y,
                              square(place.y) + slope_damping * square(spacing));
    value_ += weight * value;
    value_x_ += weight * place.x * value;
    value_y_ += weight * place.y * value;
  }

  Rgb at_origin() const {
    const Vec2 centre = place_ / weight_;
    const Vec3d spread = moments_ / weight_ - Vec3(square(centre.x), centre.x * centre.y, square(centre.y));
    const Vec2 pull = glm::dvec2(spread.z * centre.x - spread.y * centre.y, spread.x * centre.y - spread.y * centre.x) /
                      (spread.x * spread.z - spread.y * spread.y);
    const Rgb mean = value_ / weight_;
    const Rgb fitted =
        mean - pull.x * (value_x_ / weight_ - centre.x * mean) - pull.y * (value_y_ / weight_ - centre.y * mean);
    return clamp(fitted, 0.5F * mean, 1.6F * mean);
  }

 private:
  // Steadies the fitted slope where the rows are few or in a line.
  static constexpr float slope_damping = 0.06F;

  float weight_ = 0;
  Vec2 place_{0};
  Vec3 moments_{0};
  Rgb value_{0}, value_x_{0}, value_y_{0};
};

}  // namespace lambent
