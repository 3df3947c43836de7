#include "scene/appearance.h"

namespace lambent {
namespace {

glm::vec4 texel_at(const Scene& scene, Index texture, const CornerBlend& blend) {
  return scene.textures[texture].sample(blend.of(scene.corner_uvs));
}

Rgb textured(const Scene& scene, Index polygon, Vec3 position, Rgb factor, Index texture) {
  return texture == no_index ? factor : factor * Rgb(texel_at(scene, texture, blend_at(scene, polygon, position)));
}

}  // namespace

CornerBlend blend_at(const Scene& scene, Index polygon, Vec3 position) {
  const Polygon& shape = scene.polygons[polygon];
  const auto vertices = scene.vertices_of(shape);
  const Vec3 apex = scene.positions[vertices[0]];
  const Vec3 offset = position - apex;
  const auto spoke = [&](Index k) { return scene.positions[vertices[k]] - apex; };
  const auto turn = [&](Vec3 from, Vec3 to) { return dot(cross(from, to), shape.normal); };

  Index low = 1;
  for (Index high = shape.corner_count - 1; high - low > 1;) {
    const Index middle = (low + high) / 2;
    (turn(spoke(middle), offset) > 0 ? low : high) = middle;
  }
  const Vec3 b = spoke(low);
  const Vec3 c = spoke(low + 1);
  const Vec3 areas = max(Vec3(turn(b - offset, c - offset), turn(offset, c), turn(b, offset)), 0.F);
  const float total = sum(areas);
  return {{shape.first_corner, shape.first_corner + low, shape.first_corner + low + 1},
          total > 0 ? areas / total : Vec3(1.F / 3)};
}

Vec3 normal_at(const Scene& scene, Index polygon, const CornerBlend& blend) {
  const Vec3 normal = blend.of(scene.corner_normals);
  return length_squared(normal) > 1e-6F ? normalize(normal) : scene.polygons[polygon].normal;
}

Vec3 normal_at(const Scene& scene, Index polygon, Vec3 position) {
  const Polygon& shape = scene.polygons[polygon];
  return shape.smooth ? normal_at(scene, polygon, blend_at(scene, polygon, position)) : shape.normal;
}

Rgb varying_reflectance_at(const Scene& scene, Index polygon, Vec3 position) {
  const Material& material = scene.material_of(polygon);
  const CornerBlend blend = blend_at(scene, polygon, position);
  Rgb reflectance = material.reflectance;
  if (material.reflectance_texture != no_index)
    reflectance *= Rgb(texel_at(scene, material.reflectance_texture, blend));
  if (!scene.corner_colours.empty()) reflectance *= blend.of(scene.corner_colours);
  return reflectance;
}

Rgb emission_at(const Scene& scene, Index polygon, Vec3 position) {
  const Material& material = scene.material_of(polygon);
  return textured(scene, polygon, position, material.emission, material.emission_texture);
}

Rgb transmittance_at(const Scene& scene, Index polygon, Vec3 position) {
  const Material& material = scene.material_of(polygon);
  return textured(scene, polygon, position, material.transmittance, material.transmittance_texture);
}

bool is_hole_at(const Scene& scene, Index polygon, Vec3 position) {
  const Material& material = scene.material_of(polygon);
  return material.alpha_cutoff > 0 && material.reflectance_texture != no_index &&
         texel_at(scene, material.reflectance_texture, blend_at(scene, polygon, position)).a < material.alpha_cutoff;
}

}  // namespace lambent
