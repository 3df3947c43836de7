#include "api/views.h"

#include "api/checks.h"
#include "scene/framing.h"

namespace lambent::api {

std::vector<lambent::Camera> in_scene(const std::vector<Camera>& cameras, const lambent::Scene& scene) {
  const auto vec = [](const Vector& v) { return Vec3d(v[0], v[1], v[2]); };
  std::vector<lambent::Camera> placed;
  for (const Camera& camera : cameras) {
    const Vec3d position = vec(camera.position) - scene.origin;
    require(std::isfinite(length(Vec3(position))) && camera.fov > 0 && camera.fov < 180 &&
                std::isnormal(length(cross(vec(camera.direction), vec(camera.up)))),
            "camera \"" + camera.name + "\" needs a position, a direction across its up, and a fov below 180 degrees");
    require(camera.near_depth >= 0 && std::isfinite(float(camera.near_depth)),
            "camera \"" + camera.name + "\" needs a near_depth of 0 or more");
    placed.push_back({.name = camera.name,
                      .position = position,
                      .fov_degrees = float(camera.fov),
                      .near_depth = float(camera.near_depth)});
    aim(placed.back(), vec(camera.direction), vec(camera.up));
  }
  return placed;
}

std::vector<Camera> in_world(const std::vector<lambent::Camera>& cameras, Vec3d origin) {
  const auto vector = [](Vec3d v) { return Vector{v.x, v.y, v.z}; };
  std::vector<Camera> moved;
  moved.reserve(cameras.size());
  for (const auto& [name, position, forward, up, fov, near_depth] : cameras)
    moved.push_back({name, vector(origin + Vec3d(position)), vector(forward), vector(up), fov, near_depth});
  return moved;
}

void assign_views(lambent::Scene& scene, const Views& views) {
  require_image_size(views.width, views.height);
  std::vector<lambent::Camera> cameras = in_scene(views.cameras, scene), path = in_scene(views.path, scene);
  scene.cameras = std::move(cameras);
  scene.path = std::move(path);
  scene.width = views.width;
  scene.height = views.height;
}

std::vector<lambent::Camera> cameras_of(const lambent::Scene& scene) {
  if (!scene.cameras.empty()) return scene.cameras;
  return {scene.path.empty() ? framing_camera(scene) : scene.path.front()};
}

}  // namespace lambent::api
