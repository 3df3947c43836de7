#include <fmt/format.h>

#include "read/gltf.h"
#include "read/model.h"
#include "read/wording.h"
#include "scene/unpainted.h"

namespace lambent {
namespace {

constexpr float clear_glass = 0.92F;  // Two surfaces each reflect 4%.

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

Transparency read_transparency(const Node& source, glm::vec4 colour) {
  enum Mode : std::uint8_t { opaque, mask, blend };
  const auto mode =
      source["alphaMode"] ? Mode(source["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"}, "modes")) : opaque;
  Transparency result{
      .opacity = mode == opaque ? 1 : colour.a, .uses_alpha = mode != opaque, .tint = clear_glass * Rgb(colour)};
  if (mode == mask) result.cutoff = float(source["alphaCutoff"].number_or(0.5, 0));
  result.transmission =
      float(source["extensions"]["KHR_materials_transmission"]["transmissionFactor"].number_or(0, 0, 1));
  return result;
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
      varies || (colour_factor && !colour_texture) ? Rgb(colour) : unpainted_reflectance * Rgb(colour);
  if (max_component(material.reflectance) < gloss_reflectance && !material.emits())
    material.reflectance =
        max(material.reflectance,
            glossy ? Rgb(clamp(glossy["specularFactor"].vector_or(Vec3d(unpainted_reflectance)), 0.0, 1.0))
                   : Rgb(gloss_reflectance));
  Transparency transparency = read_transparency(source, colour);
  const Node transmission_texture = source["extensions"]["KHR_materials_transmission"]["transmissionTexture"];
  if (transparency.transmission > 0)
    transparency.transmission_texture = read_texture(gltf, transmission_texture, library);
  if (!transparency.cutoff) material.emission *= transparency.opacity;  // Blending weighs all of a surface's light.
  finish.emits_from_back = source["doubleSided"].boolean_or(false);
  finish.is_nominal = true;

  // A face has one set of uvs, and the first of these textures decides it.
  GltfMaterial result;
  for (const auto& [texture, use] : {std::pair(material.reflectance_texture, colour_texture),
                                     std::pair(transparency.transmission_texture, transmission_texture),
                                     std::pair(material.emission_texture, source["emissiveTexture"])}) {
    if (texture == no_index) continue;
    const auto [set, transform] = read_mapping(use);
    if (!result.uv_set) {
      result.uv_set = set;
      finish.uv_transform = transform;
    } else if (result.uv_set != set || finish.uv_transform != transform) {
      library.note(fmt::format("{}: the textures of {} are all laid like its first, not each in its own way.",
                               source.file().string(), in_quotes(material.name)));
    }
  }
  result.finish = library.add(FinishSource{std::move(finish), transparency});
  return result;
}

}  // namespace lambent
