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
  float near_depth = 0;    // What lies at a lesser depth along `forward` is cut away.
};

/// A camera with an image size. Image coordinates are in pixels from the top left corner.
struct Projection {
  Vec3 position, forward, right, down;
  Vec2 size;
  float pixel_angle;  // A pixel's side at unit depth.
  float near_depth;

  Projection(const Camera& camera, int width, int height)
      : position(camera.position),
        forward(camera.forward),
        right(cross(camera.forward, camera.up)),
        down(-camera.up),
        size(width, height),
        pixel_angle(2 * std::tan(camera.fov_degrees * pi / 360) / float(height)),
        near_depth(camera.near_depth) {}

  /// Not of unit length: it reaches unit depth.
  Vec3 direction(Vec2 pixel) const {
    const Vec2 offset = (pixel - 0.5F * size) * pixel_angle;
    return forward + offset.x * right + offset.y * down;
  }
  /// Where a camera ray along a `direction` starts: on the near plane.
  Vec3 ray_origin(Vec3 direction) const { return position + near_depth * direction; }
  /// The share of the way from a point to the camera that lies beyond the near plane. It is 0 if the point does not.
  float reach_from(Vec3 point) const {
    if (near_depth == 0) return 1;
    return 1 - near_depth / std::max(dot(point - position, forward), near_depth);
  }
};

}  // namespace lambent
