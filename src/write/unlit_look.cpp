#include "write/unlit_look.h"

#include "core/parallel.h"
#include "image/codec.h"
#include "render/tone.h"
#include "write/texture_file.h"

namespace lambent {
namespace {

constexpr float unseen_loss = 0.005F;  // The share of a texture's light that clamping may take.
constexpr float gain_step = 1.1F, most_gain = 64;
constexpr float darkest_mean = 1e-4F;

struct Sample {
  float value, weight;
};

/// The share of the weighted sum that is lost if the values are multiplied by `factor` and clamped to 1.
float clamping_loss(std::span<const Sample> samples, float factor) {
  double lost = 0, total = 0;
  for (const auto [value, weight] : samples) {
    lost += weight * std::max(value * factor - 1, 0.F);
    total += weight * value * factor;
  }
  return total > 0 ? float(lost / total) : 0;
}

/// A grid of linear colours from the texture, less its holes.
std::vector<Rgb> survey(const Texture& texture, float alpha_cutoff) {
  constexpr int side = 97;  // A prime, so as not to keep step with a pattern.
  std::vector<Rgb> colours;
  for (int k = 0; k < side * side; ++k)
    if (const glm::vec4 texel = texture.sample((Vec2(k % side, k / side) + 0.5F) / float(side));
        texel.a >= alpha_cutoff)
      colours.emplace_back(texel);
  return colours;
}

Rgb mean_of(std::span<const Rgb> colours) {
  Rgb mean(0);
  for (const Rgb colour : colours) mean += colour / float(colours.size());
  return max(mean, darkest_mean);
}

/// Calls `visit(part, shading, area)` for each corner of each face.
template <class Visit>
void for_each_corner(std::span<const BakedPart* const> parts, const Visit& visit) {
  for (const BakedPart* part : parts) {
    for (std::size_t first = 0; first < part->indices.size(); first += 3) {
      const auto at = [&](std::size_t k) { return part->positions[part->indices[first + k]]; };
      const float area = length(cross(at(1) - at(0), at(2) - at(0))) / 6;
      for (std::size_t k = 0; k < 3; ++k) visit(*part, part->shadings[part->indices[first + k]], area);
    }
  }
}

/// A texture of the same size and wrapping, with `texel_at(uv)` as its linear colour and alpha.
template <class TexelAt>
Texture repainted(const Texture& like, const TexelAt& texel_at) {
  Bitmap colours(like.width, like.height);
  std::vector<std::uint8_t> alphas(colours.pixels.size());
  parallel_for(alphas.size(), like.width, [&](std::size_t i) {
    const glm::vec4 texel = texel_at((Vec2(i % like.width, i / like.width) + 0.5F) / Vec2(like.width, like.height));
    colours.pixels[i] = to_srgb(Rgb(texel));
    alphas[i] = std::uint8_t(std::lround(255 * texel.a));
  });
  Texture texture = texture_from(colours);
  for (std::size_t i = 0; i < alphas.size(); ++i) texture.texels[4 * i + 3] = alphas[i];
  texture.wrap_u = like.wrap_u;
  texture.wrap_v = like.wrap_v;
  const bool photograph = !like.file_bytes.empty() && media_type_of(like.file_bytes) == "image/jpeg";
  if (photograph && std::ranges::min(alphas) == 255) texture.file_bytes = encode_jpeg(colours);
  return texture;
}

/// A dark texture in strong light needs vertex colours above 1. Brightening the texture brings them down.
void brighten_if_needed(UnlitLook& look, const Scene& scene, std::span<const BakedPart* const> parts,
                        std::span<const Rgb> surveyed, float exposure) {
  std::vector<Sample> vertices, texels;
  for_each_corner(parts, [&](const MeshPart& part, const Shading& shading, float area) {
    vertices.push_back({max_component(look.vertex_colour(scene, part, shading, exposure)), area});
  });
  for (const Rgb texel : surveyed) texels.push_back({max_component(texel), 1});
  float gain = 1;
  while (gain < most_gain &&
         clamping_loss(vertices, 1 / gain) > std::max(unseen_loss, clamping_loss(texels, gain * gain_step)))
    gain *= gain_step;
  if (gain == 1) return;
  const Texture& original = scene.textures[look.original];
  look.adapted = repainted(original, [&](Vec2 uv) { return original.sample(uv) * glm::vec4(Rgb(gain), 1); });
  look.mean_shown *= gain;
}

/// There is room for one texture, so a glowing picture is merged with what the surface reflects in its mean light.
void merge_emission(UnlitLook& look, const Scene& scene, std::span<const BakedPart* const> parts, float exposure) {
  const Material& material = scene.materials[parts[0]->material];
  Rgb reflected(0);
  float total_area = std::numeric_limits<float>::min();
  for_each_corner(parts, [&](const MeshPart&, const Shading& shading, float area) {
    reflected += area * shading.reflectance * shading.irradiance;
    total_area += area;
  });
  const Shading mean{.irradiance = reflected / total_area, .reflectance = Rgb(1)};
  const auto shown = [&](Rgb reflectance_texel, Rgb emission_texel) {
    return tone_curve(exposure * radiance_of(scene, *parts[0], mean, reflectance_texel, emission_texel));
  };
  const Texture& glow = scene.textures[material.emission_texture];
  const Texture* paint = look.original == no_index ? nullptr : &scene.textures[look.original];
  look.adapted = repainted(paint && paint->width > glow.width ? *paint : glow, [&](Vec2 uv) {
    const glm::vec4 texel = paint ? paint->sample(uv) : glm::vec4(1);
    return glm::vec4(shown(Rgb(texel), Rgb(glow.sample(uv))), texel.a);
  });
  look.original = material.emission_texture;
  look.mean_emission = mean_of(survey(glow, 0));
  look.mean_shown = max(shown(look.mean_reflectance, look.mean_emission), darkest_mean);
}

}  // namespace

Rgb UnlitLook::vertex_colour(const Scene& scene, const MeshPart& part, const Shading& shading, float exposure) const {
  return tone_curve(exposure * radiance_of(scene, part, shading, mean_reflectance, mean_emission)) / mean_shown;
}

std::pair<Index, Index> look_key(const Scene& scene, const MeshPart& part) {
  const Material& material = scene.materials[part.material];
  if (material.is_glass()) return {no_index, no_index};
  return {material.reflectance_texture, part.emits && material.emission_texture != no_index ? part.material : no_index};
}

UnlitLook choose_look(const Scene& scene, std::span<const BakedPart* const> parts, float exposure) {
  const auto [texture, glowing_material] = look_key(scene, *parts[0]);
  UnlitLook look{.original = texture};
  std::vector<Rgb> surveyed;
  if (texture != no_index) {
    surveyed = survey(scene.textures[texture], scene.materials[parts[0]->material].alpha_cutoff);
    look.mean_shown = look.mean_reflectance = mean_of(surveyed);
  }
  if (glowing_material != no_index)
    merge_emission(look, scene, parts, exposure);
  else if (texture != no_index)
    brighten_if_needed(look, scene, parts, surveyed, exposure);
  return look;
}

}  // namespace lambent
