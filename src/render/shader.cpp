#include "render/shader.h"

#include "render/mipmaps.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

/// One side of a triangle, ready to shade. Matrices hold a vertex in each column.
struct Face {
  glm::mat3 light;  // What is shown or, if the material varies, what a white surface would reflect.
  bool varies = false;
  bool emits = false;
  Index polygon = no_index;
  glm::mat3 positions, uvs;  // Only if the material varies.
};

Rgb mean_over_element(const LitMesh& mesh, Index triangle, int side) {
  const Index element = mesh.light[triangle].element;
  while (triangle > 0 && mesh.light[triangle - 1].element == element) --triangle;
  Rgb total(0);
  float area = 0;
  for (; triangle < mesh.visible_triangles && mesh.light[triangle].element == element; ++triangle) {
    if (!mesh.light[triangle].lit(side)) continue;
    const float weight = std::max(mesh.surface.area(triangle), 1e-30F);
    total += weight * mesh.irradiance_at(triangle, side, 1.F / 3, 1.F / 3);
    area += weight;
  }
  return total / area;
}

glm::mat3 corner_irradiance(const LitMesh& mesh, Index triangle, int side, bool flat) {
  if (!mesh.light[triangle].lit(side)) return glm::mat3(0);
  if (flat) {
    const Rgb mean = mean_over_element(mesh, triangle, side);
    return {mean, mean, mean};
  }
  const auto& corners = mesh.light[triangle].corners[side];
  return {mesh.irradiance[corners[0]], mesh.irradiance[corners[1]], mesh.irradiance[corners[2]]};
}

Face prepare(const Shader& shader, const ScreenTriangle& seen) {
  const Scene& scene = *shader.solution.scene;
  const LitMesh& mesh = shader.solution.mesh;
  Face face{corner_irradiance(mesh, seen.triangle, seen.side, shader.options.flat)};
  if (shader.options.quantity == Quantity::irradiance) return face;

  const Triangle& triangle = mesh.surface.triangles[seen.triangle];
  face.polygon = triangle.polygons[seen.side];
  const Material& material = scene.material_of(face.polygon);
  const bool textured = material.reflectance_texture != no_index || material.emission_texture != no_index;
  face.emits = shows_front(triangle, seen.side) && material.emits();
  face.varies = textured || !scene.corner_colours.empty();
  for (int k = 0; k < 3; ++k) {
    face.light[k] *= 1 / pi;
    if (face.varies) {
      face.positions[k] = mesh.surface.positions[triangle.vertices[k]];
      face.uvs[k] = Vec3(textured ? blend_at(scene, face.polygon, face.positions[k]).of(scene.corner_uvs) : Vec2(0), 1);
    } else {
      face.light[k] = face.light[k] * material.reflectance + (face.emits ? material.emission : Rgb(0));
    }
  }
  return face;
}

/// As `reflectance_at` and `emission_at` would give, but with textures averaged over the fragment.
Rgb varying_radiance(const Shader& shader, const Face& face, const ScreenTriangle& seen, const Footprint& footprint) {
  const Scene& scene = *shader.solution.scene;
  const Material& material = scene.material_of(face.polygon);
  const Vec3 weights = seen.weights(footprint.centre);
  const CornerBlend blend = blend_at(scene, face.polygon, face.positions * weights);
  const auto texel = [&](Index texture) {
    if (texture == no_index) return Rgb(1);
    const Vec3 here = face.uvs * seen.edge_values(footprint.centre);
    const auto slope = [&](int axis) {
      const Vec3 step = face.uvs * Vec3(seen.edges[0][axis], seen.edges[1][axis], seen.edges[2][axis]);
      return (Vec2(step) - Vec2(here) * (step.z / here.z)) * (std::sqrt(footprint.share) / here.z);
    };
    return shader.mipmaps.mean(texture, blend.of(scene.corner_uvs), slope(0), slope(1));
  };
  Rgb radiance = face.light * weights * material.reflectance * texel(material.reflectance_texture);
  if (!scene.corner_colours.empty()) radiance *= blend.of(scene.corner_colours);
  return face.emits ? radiance + material.emission * texel(material.emission_texture) : radiance;
}

}  // namespace

void Shader::shade(const Tile& tile, LinearImage& image) const {
  const bool is_radiance = options.quantity == Quantity::radiance;
  const bool tinted = is_radiance && !tile.tints.empty();
  std::vector<Index> face_of(tile.triangles.size(), no_index);
  std::vector<Face> faces;
  faces.reserve(std::min(tile.triangles.size(), tile.fragments.size()));
  Rgb sums[tile_size][tile_size] = {};

  for (std::size_t k = 0; k < tile.fragments.size(); ++k) {
    const Fragment& fragment = tile.fragments[k];
    const Footprint footprint = footprint_of(fragment);
    Rgb light(0);
    if (fragment.seen != no_index) {
      const ScreenTriangle& seen = tile.triangles[fragment.seen];
      if (face_of[fragment.seen] == no_index) {
        face_of[fragment.seen] = faces.size();
        faces.push_back(prepare(*this, seen));
      }
      const Face& face = faces[face_of[fragment.seen]];
      light =
          face.varies ? varying_radiance(*this, face, seen, footprint) : face.light * seen.weights(footprint.centre);
    } else if (is_radiance) {
      const Vec3 direction = projection.direction(Vec2(tile.left, tile.top) + footprint.centre);
      light = solution.scene->sky.seen_radiance(normalize(direction));
    }
    if (tinted) light *= tile.tints[k];
    sums[fragment.y][fragment.x] += footprint.share * light;
  }
  for (int y = 0; y < tile.height; ++y) std::copy_n(sums[y], tile.width, &image.at(tile.left, tile.top + y));
}

}  // namespace lambent
