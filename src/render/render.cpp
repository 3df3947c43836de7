#include "render/render.h"

#include "render/mipmaps.h"
#include "render/shader.h"
#include "render/tone.h"

namespace lambent {

Renderer::Renderer(const Solution& solution)
    : solution_(solution), mipmaps_(std::make_unique<Mipmaps>(*solution.scene)) {}

Renderer::~Renderer() = default;

void Renderer::render(const Camera& camera, const RenderOptions& options, LinearImage& image) const {
  if (image.width != options.width || image.height != options.height) image = {options.width, options.height};
  const Projection projection(camera, options.width, options.height);
  const Shader shader{solution_, projection, options, *mipmaps_};
  rasterise(solution_, projection, [&](const Tile& tile) { shader.shade(tile, image); });
}

LinearImage Renderer::render(const Camera& camera, const RenderOptions& options) const {
  LinearImage image;
  render(camera, options, image);
  return image;
}

float Renderer::automatic_exposure(std::span<const Camera> cameras, int width, int height) const {
  constexpr int meter_size = 128;  // Pixels along the longer side.
  const auto scaled = [&](int side) { return std::max(1, side * meter_size / std::max(width, height)); };
  std::vector<Rgb> radiance;
  for (const Camera& camera : cameras) {
    const LinearImage image = render(camera, {scaled(width), scaled(height)});
    radiance.insert(radiance.end(), image.pixels.begin(), image.pixels.end());
  }
  return lambent::automatic_exposure(radiance);
}

}  // namespace lambent
