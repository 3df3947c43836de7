#include "scene/framing.h"

namespace lambent {

void aim(Camera& camera, Vec3d forward, Vec3d up) {
  camera.forward = normalize(forward);
  camera.up = normalize(cross(cross(forward, up), forward));
}

Camera framing_camera(const Scene& scene) {
  constexpr float margin = 1.12F;
  Camera camera{.name = "overview", .fov_degrees = 35};
  aim(camera, {-0.45, -0.4, -1}, {0, 1, 0});
  const Box bounds = box_around(scene.positions);
  if (bounds.empty()) return camera;

  const Projection view(camera, scene.width, scene.height);
  const Vec2 slopes = 0.5F * view.size * view.pixel_angle / margin;
  float distance = 0;
  for (const Vec3 position : scene.positions) {
    const Vec3 offset = position - bounds.centre();
    const Vec2 depths = abs(Vec2(dot(offset, view.right), dot(offset, view.down))) / slopes;
    distance = std::max(distance, std::max(depths.x, depths.y) - dot(offset, view.forward));
  }
  camera.position = bounds.centre() - std::max(distance, 0.6F * length(bounds.size())) * camera.forward;
  return camera;
}

}  // namespace lambent
