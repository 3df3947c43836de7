#include "render/shader.h"

#include "render/mipmaps.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

using Float4 = float __attribute__((vector_size(16)));

Float4 widen(Vec3 v, float last = 0) { return Float4{v.x, v.y, v.z, last}; }

/// One side of a triangle, ready to shade.
struct Face {
  std::array<Float4, 3> edges;  // The edge values' slopes in x and y, and the values at the tile's corner.
  /// At each vertex, what is shown or, if the material varies, what a white surface would reflect; and then 1.
  std::array<Float4, 3> light;
  bool varies = false;
  bool emits = false;
  Index polygon = no_index;
  glm::mat3 positions, uvs;  // A vertex in each column, if the material varies.

  Float4 light_at(const Footprint& footprint) const {
    constexpr Float4 least{1e-30F, 1e-30F, 1e-30F, 1e-30F};
    const Float4 values = edges[0] * footprint.centre.x + edges[1] * footprint.centre.y + edges[2];
    const Float4 weights = values > least ? values : least;
    const Float4 total = light[0] * weights[0] + light[1] * weights[1] + light[2] * weights[2];
    return total * (footprint.share / total[3]);
  }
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

void prepare(const Shader& shader, const ScreenTriangle& seen, Face& face) {
  const Scene& scene = *shader.solution.scene;
  const LitMesh& mesh = shader.solution.mesh;
  const Triangle& triangle = mesh.surface.triangles[seen.triangle];
  face.polygon = triangle.polygons[seen.side];
  const Material& material = scene.material_of(face.polygon);
  const bool is_radiance = shader.options.quantity == Quantity::radiance;
  const bool textured = material.is_textured();
  face.emits = shows_front(triangle, seen.side) && material.emits();
  face.varies = is_radiance && (textured || !scene.corner_colours.empty());
  glm::mat3 light = corner_irradiance(mesh, seen.triangle, seen.side, shader.options.flat);
  for (int k = 0; k < 3; ++k) {
    if (face.varies) {
      light[k] *= 1 / pi;
      face.positions[k] = mesh.surface.positions[triangle.vertices[k]];
      face.uvs[k] = Vec3(textured ? blend_at(scene, face.polygon, face.positions[k]).of(scene.corner_uvs) : Vec2(0), 1);
    } else if (is_radiance) {
      light[k] = light[k] * material.reflectance * (1 / pi) + (face.emits ? material.emission : Rgb(0));
    }
    face.light[k] = widen(light[k], 1);
    face.edges[k] = widen({seen.edges[0][k], seen.edges[1][k], seen.edges[2][k]});
  }
}

/// What a material's textures and a polygon's colours hold, averaged over a fragment.
struct Texels {
  const Shader& shader;
  const Face& face;
  const ScreenTriangle& seen;
  Footprint footprint;
  CornerBlend blend = blend_at(*shader.solution.scene, face.polygon, face.positions* seen.weights(footprint.centre));

  Rgb of(Index texture) const {
    if (texture == no_index) return Rgb(1);
    const Vec3 here = face.uvs * seen.edge_values(footprint.centre);
    const auto slope = [&](int axis) {
      const Vec3 step = face.uvs * Vec3(seen.edges[0][axis], seen.edges[1][axis], seen.edges[2][axis]);
      return (Vec2(step) - Vec2(here) * (step.z / here.z)) * (std::sqrt(footprint.share) / here.z);
    };
    return shader.mipmaps.mean(texture, blend.of(shader.solution.scene->corner_uvs), slope(0), slope(1));
  }
};

/// As `reflectance_at` and `emission_at` would give, but with textures averaged over the fragment.
[[gnu::noinline]] Float4 varying_light(const Shader& shader, const Face& face, const ScreenTriangle& seen,
                                       Footprint footprint) {
  const Scene& scene = *shader.solution.scene;
  const Material& material = scene.material_of(face.polygon);
  const Texels texels{shader, face, seen, footprint};
  Rgb reflectance = material.reflectance * texels.of(material.reflectance_texture);
  if (!scene.corner_colours.empty()) reflectance *= texels.blend.of(scene.corner_colours);
  const Rgb emission = face.emits ? material.emission * texels.of(material.emission_texture) : Rgb(0);
  return face.light_at(footprint) * widen(reflectance) + widen(emission) * footprint.share;
}

using PixelSums = Float4[tile_size][tile_size];

/// Adds what the tile's glass emits to `sums`, and returns what it lets through of each fragment behind it.
std::vector<Rgb> shade_glass(const Shader& shader, const Tile& tile, PixelSums& sums) {
  std::vector<Face> faces(tile.panes.size());
  std::vector<Rgb> passed(tile_size * tile_size * samples_per_pixel, Rgb(1));
  const auto passed_at = [&](const Fragment& at) { return &passed[(at.y * tile_size + at.x) * samples_per_pixel]; };
  for (const Fragment& fragment : tile.pane_fragments) {
    Face& face = faces[fragment.seen];
    if (face.polygon == no_index) prepare(shader, tile.panes[fragment.seen], face);
    const Material& material = shader.solution.scene->material_of(face.polygon);
    Rgb transmittance = material.transmittance;
    Rgb emission = face.emits ? material.emission : Rgb(0);
    if (material.is_textured()) {
      const Texels texels{shader, face, tile.panes[fragment.seen], footprint_of(fragment)};
      transmittance *= texels.of(material.transmittance_texture);
      emission *= texels.of(material.emission_texture);
    }
    Rgb before(0);
    for_each_sample(fragment.samples, [&](int k) {
      before += passed_at(fragment)[k];
      passed_at(fragment)[k] *= transmittance;
    });
    sums[fragment.y][fragment.x] += widen(emission * before / float(samples_per_pixel));
  }
  std::vector<Rgb> tints;
  tints.reserve(tile.fragments.size());
  for (const Fragment& fragment : tile.fragments) {
    Rgb total(0);
    for_each_sample(fragment.samples, [&](int k) { total += passed_at(fragment)[k]; });
    tints.push_back(total / float(std::popcount(fragment.samples)));
  }
  return tints;
}

[[gnu::noinline]] Float4 sky_light(const Shader& shader, const Tile& tile, Footprint footprint) {
  const Sky& sky = shader.solution.scene->sky;
  if (shader.options.quantity != Quantity::radiance) return Float4{};
  if (sky.model == SkyModel::uniform) return widen(sky.radiance) * footprint.share;
  const Vec3 direction = shader.projection.direction(Vec2(tile.left, tile.top) + footprint.centre);
  return widen(sky.seen_radiance(normalize(direction))) * footprint.share;
}

}  // namespace

void Shader::shade(const Tile& tile, LinearImage& image) const {
  // Most triangles that were drawn in a crowded tile are hidden by the end.
  std::vector<Index> face_of(tile.triangles.size());  // First 1 for each that shows, and then its place in `faces`.
  for (const Fragment& fragment : tile.fragments)
    if (fragment.seen != no_index) face_of[fragment.seen] = 1;
  const auto faces = std::make_unique_for_overwrite<Face[]>(std::ranges::count(face_of, 1));
  for (Index seen = 0, face = 0; seen < face_of.size(); ++seen) {
    if (face_of[seen] == 0) continue;
    prepare(*this, tile.triangles[seen], faces[face]);
    face_of[seen] = face++;
  }

  PixelSums sums = {};
  const bool has_glass = options.quantity == Quantity::radiance && !tile.pane_fragments.empty();
  const std::vector<Rgb> tints = has_glass ? shade_glass(*this, tile, sums) : std::vector<Rgb>();
  const Rgb* tint = has_glass ? tints.data() : nullptr;
  for (const Fragment& fragment : tile.fragments) {
    const Footprint footprint = footprint_of(fragment);
    Float4 light;  // Times the fragment's share of its pixel.
    if (fragment.seen == no_index) {
      light = sky_light(*this, tile, footprint);
    } else if (const Face& face = faces[face_of[fragment.seen]]; face.varies) {
      light = varying_light(*this, face, tile.triangles[fragment.seen], footprint);
    } else {
      light = face.light_at(footprint);
    }
    sums[fragment.y][fragment.x] += tint == nullptr ? light : light * widen(*tint++);
  }
  for (int y = 0; y < tile.height; ++y) {
    Rgb* row = &image.at(tile.left, tile.top - options.top + y);
    for (const Float4& sum : std::span(sums[y], tile.width)) *row++ = {sum[0], sum[1], sum[2]};
  }
}

}  // namespace lambent
