#include "render/render.h"

#include "render/mipmaps.h"
#include "render/shader.h"
#include "render/tone.h"

namespace lambent {

Renderer::Renderer(const Solution& solution)
    : solution_(solution), mipmaps_(std::make_unique<Mipmaps>(*solution.scene)) {}

Renderer::~Renderer() = default;

void Renderer::render(const Camera& camera, const RenderOptions& options, LinearImage& image) const {
  const int rows = options.bottom - options.top;
  image.pixels.resize(std::size_t(options.width) * rows);
  std::tie(image.width, image.height) = std::pair(options.width, rows);
  const Projection projection(camera, options.width, options.height);
  const Shader shader{solution_, projection, options, *mipmaps_};
  rasterise(solution_, projection, options.top, options.bottom, [&](const Tile& tile) { shader.shade(tile, image); });
}

LinearImage Renderer::render(const Camera& camera, const RenderOptions& options) const {
  LinearImage image;
  render(camera, options, image);
  return image;
}

LinearImage Renderer::meter(std::span<const Camera> cameras, RenderOptions options) const {
  constexpr int meter_size = 128;  // Pixels along the longer side.
  const int longer = std::max(options.width, options.height);
  for (int* side : {&options.width, &options.height}) *side = std::max(1, *side * meter_size / longer);
  std::tie(options.top, options.bottom) = std::pair(0, options.height);
  LinearImage all(options.width, options.height * int(cameras.size()));
  for (std::size_t k = 0; k < cameras.size(); ++k) all.paste(render(cameras[k], options), 0, int(k) * options.height);
  return all;
}

float Renderer::automatic_exposure(std::span<const Camera> cameras, int width, int height) const {
  return lambent::automatic_exposure(meter(cameras, {width, height}).pixels);
}

}  // namespace lambent
