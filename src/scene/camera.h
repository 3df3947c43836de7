#pragma once

#include <string>

#include "core/vec.h"

namespace lambent {

struct Camera {
  std::string name;
  Vec3 position{0};
  Vec3 forward{0, 0, -1};  // Unit, and at right angles to `up`.
  Vec3 up{0, 1, 0};
  float fov_degrees = 50;  // Vertical.
};

/// A camera with an image size. Image coordinates are in pixels from the top left corner.
struct Projection {
  Vec3 position, forward, right, down;
  Vec2 size;
  float pixel_angle;  // A pixel's side at unit depth.

  Projection(const Camera& camera, int width, int height)
      : position(camera.position),
        forward(camera.forward),
        right(cross(camera.forward, camera.up)),
        down(-camera.up),
        size(width, height),
        pixel_angle(2 * std::tan(camera.fov_degrees * pi / 360) / float(height)) {}

  /// Not of unit length: it reaches unit depth.
  Vec3 direction(Vec2 pixel) const {
    const Vec2 offset = (pixel - 0.5F * size) * pixel_angle;
    return forward + offset.x * right + offset.y * down;
  }
};

}  // namespace lambent
