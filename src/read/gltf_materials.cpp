#include <fmt/format.h>

#include "read/gltf.h"
#include "read/model.h"
#include "read/wording.h"

namespace lambent {
namespace {

constexpr float unstated_reflectance = 0.8F;  // glTF's default is pure white, which in a closed room has no solution.
constexpr float clear_glass = 0.92F;          // Two surfaces each reflect 4%.

Wrap wrap_of(const Node& mode) {
  constexpr double clamp_to_edge = 33071, mirrored_repeat = 33648;
  const double code = mode.number_or(0);
  return code == clamp_to_edge ? Wrap::clamp : (code == mirrored_repeat ? Wrap::mirror : Wrap::repeat);
}

Index read_texture(GltfFile& gltf, const Node& use, Library& library) {
  if (!use) return no_index;
  const Node texture = gltf.look_up("textures", use["index"]);
  const Node image = texture["source"] ? texture["source"] : texture["extensions"]["EXT_texture_webp"]["source"];
  auto source = image ? gltf.image(image) : std::nullopt;
  if (!source) return no_index;
  if (texture["sampler"]) {
    const Node sampler = gltf.look_up("samplers", texture["sampler"]);
    source->wrap_u = wrap_of(sampler["wrapS"]);
    source->wrap_v = wrap_of(sampler["wrapT"]);
  }
  return library.add(std::move(*source));
}

/// Which uvs a texture is laid by, and how they are moved.
std::pair<std::size_t, glm::mat3x2> read_mapping(const Node& use) {
  constexpr std::size_t most_sets = 255;
  const Node transform = use["extensions"]["KHR_texture_transform"];
  const Vec2d scale = numbers_or(transform["scale"], Vec2d(1));
  const double angle = transform["rotation"].number_or(0);
  return {transform["texCoord"].integer_or(use["texCoord"].integer_or(0, 0, most_sets), 0, most_sets),
          {scale.x * Vec2d(std::cos(angle), -std::sin(angle)), scale.y * Vec2d(std::sin(angle), std::cos(angle)),
           numbers_or(transform["offset"], Vec2d(0))}};
}

void read_transparency(const Node& source, glm::vec4 colour, Material& material) {
  enum Mode : std::uint8_t { opaque, mask, blend };
  const auto mode =
      source["alphaMode"] ? Mode(source["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"}, "modes")) : opaque;
  const auto cutoff = float(mode == mask ? source["alphaCutoff"].number_or(0.5, 0) : 0.5);
  const Node transmission = source["extensions"]["KHR_materials_transmission"];
  const auto passed = float(transmission["transmissionFactor"].number_or(0, 0, 1));
  if (1 - passed <= glass_opacity && !transmission["transmissionTexture"]) {
    material.transmittance = clear_glass * passed * Rgb(colour);
  } else if (mode == blend && colour.a <= glass_opacity) {
    material.transmittance = Rgb(1 - colour.a);
  } else if (mode == mask && colour.a < cutoff) {
    material.transmittance = Rgb(1);
  } else if (mode != opaque && cutoff > 0) {
    material.alpha_cutoff = cutoff / colour.a;
  }
}

}  // namespace

GltfMaterial read_gltf_material(GltfFile& gltf, const Node& index, bool has_vertex_colours, Library& library) {
  const Node source = index ? gltf.look_up("materials", index) : index;
  const Node glossy = source["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  const Node colour_factor = glossy ? glossy["diffuseFactor"] : source["pbrMetallicRoughness"]["baseColorFactor"];
  const Node colour_texture = glossy ? glossy["diffuseTexture"] : source["pbrMetallicRoughness"]["baseColorTexture"];
  Finish finish{
      {.name = printable(source["name"].text_or(index ? fmt::format("material-{}", index.number()) : "default"))}};
  Material& material = finish.material;

  const double strength = source["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1, 0);
  material.emission = clamp(strength * source["emissiveFactor"].vector_or(Vec3d(0)), 0.0, limits::light);
  if (material.emits()) material.emission_texture = read_texture(gltf, source["emissiveTexture"], library);
  material.reflectance_texture = read_texture(gltf, colour_texture, library);

  // A metal's base colour is all that it reflects, so it serves as the reflectance as a paint's does.
  const glm::vec4 colour = clamp(numbers_or(colour_factor, glm::dvec4(1)), 0.0, 1.0);
  const bool varies = has_vertex_colours || material.reflectance_texture != no_index;
  material.reflectance =
      varies || (colour_factor && !colour_texture) ? Rgb(colour) : unstated_reflectance * Rgb(colour);
  if (max_component(material.reflectance) < gloss_reflectance && !material.emits())
    material.reflectance =
        max(material.reflectance,
            glossy ? Rgb(clamp(glossy["specularFactor"].vector_or(Vec3d(unstated_reflectance)), 0.0, 1.0))
                   : Rgb(gloss_reflectance));
  read_transparency(source, colour, material);

  GltfMaterial result;
  if (material.emission_texture != no_index)
    std::tie(result.uv_set, finish.uv_transform) = read_mapping(source["emissiveTexture"]);
  if (material.reflectance_texture != no_index) {
    const auto [set, transform] = read_mapping(colour_texture);
    if (result.uv_set && (result.uv_set != set || finish.uv_transform != transform))
      library.note(fmt::format("{}: the emission texture of {} is laid like its colour texture, not in its own way.",
                               source.file().string(), in_quotes(material.name)));
    result.uv_set = set;
    finish.uv_transform = transform;
  }
  result.finish = library.add(std::move(finish));
  return result;
}

}  // namespace lambent
