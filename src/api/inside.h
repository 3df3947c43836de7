#pragma once

#include <optional>
#include <span>

#include "core/parallel.h"
#include "lambent/pictures.h"
#include "render/render.h"

namespace lambent::api {

/// Between the public handles and the values inside them.
struct Inside {
  static const std::shared_ptr<lambent::Scene>& of(const Scene& scene) { return scene.data_; }
  static const lambent::Solution& of(const Solution& solution) { return *solution.data_; }

  static Scene wrap(std::shared_ptr<lambent::Scene> data) {
    Scene scene;
    scene.data_ = std::move(data);
    return scene;
  }
  static Solution wrap(lambent::Solution data) {
    Solution solution;
    solution.data_ = std::make_shared<lambent::Solution>(std::move(data));
    return solution;
  }
};

/// What `work` returns, using at most that many threads.
template <class Work>
auto on_threads(int threads, const Work& work) {
  std::optional<decltype(work())> result;
  with_threads(threads, [&] { result.emplace(work()); });
  return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access)
}

/// Throws `std::invalid_argument` unless the condition holds.
void require(bool holds, const std::string& message);

void require_image_size(int width, int height);
void require_valid(const SolveSettings& settings);
/// Returns the file's extension in lower case, which must be one of these.
std::string require_extension(const std::filesystem::path& file, const std::vector<std::string>& extensions);
inline std::string require_picture_extension(const std::filesystem::path& file) {
  return require_extension(file, {".exr", ".png", ".jpg", ".jpeg"});
}

/// Changes nothing if it throws.
void assign_views(lambent::Scene& scene, const Views& views);

/// The cameras relative to the scene's origin.
std::vector<lambent::Camera> place(const std::vector<Camera>& cameras, const lambent::Scene& scene);

/// The scene's cameras or, if it has none, one that shows it all.
std::vector<lambent::Camera> cameras_of(const lambent::Scene& scene);

/// The factor on radiance. `meter` gives the automatic one, and is called only if that is wanted.
float exposure_factor(const Exposure& exposure, const std::function<float()>& meter);
/// The same for these cameras, at the scene's image size.
float exposure_factor(const Exposure& exposure, const Renderer& renderer, const lambent::Scene& scene,
                      std::span<const lambent::Camera> cameras);

}  // namespace lambent::api
