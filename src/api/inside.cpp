#include "api/inside.h"

#include <fmt/format.h>

#include "read/files.h"
#include "render/tone.h"
#include "scene/framing.h"

namespace lambent::api {

static_assert(longest_image_side == limits::image_side && highest_mesh_factor == limits::mesh_factor);

void require(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

void require_image_size(int width, int height) {
  require(std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side,
          fmt::format("an image's width and height must be from 1 to {}", limits::image_side));
}

void require_valid(const SolveSettings& settings) {
  require(settings.error > 0 && settings.error <= 1, "the error must be above 0 and at most 100%");
  require(settings.passes.value_or(0) >= 0, "the number of passes cannot be negative");
  require(settings.tolerance.value_or(1) > 0, "the tolerance must be above 0");
  require(settings.mesh_factor.value_or(1) >= 1 && settings.mesh_factor.value_or(1) <= limits::mesh_factor,
          fmt::format("the mesh factor must be from 1 to {}", limits::mesh_factor));
  require(settings.gather_rays.value_or(1) >= 1, "the number of gather rays must be at least 1");
  require(settings.seconds.value_or(0) >= 0, "the time cannot be negative");
}

std::string require_extension(const std::filesystem::path& file, const std::vector<std::string>& extensions) {
  std::string extension = extension_of(file);
  require(std::ranges::count(extensions, extension) > 0,
          fmt::format("{}: cannot write this kind of file; end its name with {}", file.string(),
                      fmt::join(extensions, " or ")));
  return extension;
}

std::vector<lambent::Camera> place(const std::vector<Camera>& cameras, const lambent::Scene& scene) {
  const auto vec = [](const Vector& v) { return Vec3d(v[0], v[1], v[2]); };
  std::vector<lambent::Camera> placed;
  for (const Camera& camera : cameras) {
    const Vec3d position = vec(camera.position) - scene.origin;
    require(std::isfinite(length(Vec3(position))) && camera.fov > 0 && camera.fov < 180 &&
                std::isnormal(length(cross(vec(camera.direction), vec(camera.up)))),
            "camera \"" + camera.name + "\" needs a position, a direction across its up, and a fov below 180 degrees");
    placed.push_back({.name = camera.name, .position = position, .fov_degrees = float(camera.fov)});
    aim(placed.back(), vec(camera.direction), vec(camera.up));
  }
  return placed;
}

void assign_views(lambent::Scene& scene, const Views& views) {
  require_image_size(views.width, views.height);
  std::tie(scene.cameras, scene.path) = std::pair(place(views.cameras, scene), place(views.path, scene));
  scene.width = views.width;
  scene.height = views.height;
}

std::vector<lambent::Camera> cameras_of(const lambent::Scene& scene) {
  if (!scene.cameras.empty()) return scene.cameras;
  return {scene.path.empty() ? framing_camera(scene) : scene.path.front()};
}

float exposure_factor(const Exposure& exposure, const Renderer& renderer, const lambent::Scene& scene,
                      std::span<const lambent::Camera> cameras) {
  return exposure_factor(exposure, [&] { return renderer.automatic_exposure(cameras, scene.width, scene.height); });
}

float exposure_factor(const Exposure& exposure, const std::function<float()>& meter) {
  const double base = exposure.middle_grey ? middle_grey / *exposure.middle_grey : meter();
  const auto factor = float(base * std::exp2(exposure.stops));
  require(factor > 0 && factor < infinity, "the exposure is out of range");
  return factor;
}

}  // namespace lambent::api
