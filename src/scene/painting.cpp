#include "scene/painting.h"

#include "core/parallel.h"
#include "scene/colour.h"

namespace lambent {

Texture painted_like(const Texture& like, const std::function<glm::vec4(Vec2)>& texel_at) {
  const std::size_t count = std::size_t(like.width) * like.height;
  Texture texture{like.width, like.height, std::vector<std::uint8_t>(4 * count), like.wrap_u, like.wrap_v};
  parallel_for(count, 4096, [&](std::size_t k) {
    const glm::vec4 texel = texel_at((Vec2(k % like.width, k / like.width) + 0.5F) / Vec2(like.width, like.height));
    for (int channel = 0; channel < 4; ++channel) {
      const float value = std::clamp(texel[channel], 0.F, 1.F);
      texture.texels[4 * k + channel] = std::uint8_t(std::lround(255 * (channel < 3 ? srgb_of_linear(value) : value)));
    }
  });
  return texture;
}

}  // namespace lambent
