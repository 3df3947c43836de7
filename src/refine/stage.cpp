#include "refine/stage.h"

#include "core/parallel.h"

namespace lambent {
namespace {

constexpr float pixels_per_glimpse = 36;
// A small image is looked at more densely than that, and a long camera path less.
constexpr float fewest_in_a_view = 12000;
constexpr float most_in_all_views = 800000;
// A surface seen edge-on is still taken to fill this share of its area.
constexpr float least_cosine = 0.08F;
constexpr int tile = 4;

void look_from_camera(const Stage& stage, Index camera, std::vector<Glimpse>& glimpses, double& sky_pixels) {
  const Scene& scene = stage.scene;
  const Projection view(scene.cameras[camera], scene.width, scene.height);
  const float pixels = view.size.x * view.size.y;
  const float weight = stage.survey.camera_weight;
  const float count = std::min(std::max(pixels * weight / pixels_per_glimpse, fewest_in_a_view),
                               most_in_all_views / float(scene.cameras.size()));
  const glm::ivec2 tiles = ceil(view.size / (tile * std::sqrt(pixels / count)));
  const Vec2 step = view.size / Vec2(tiles * tile);
  const auto seen = parallel_collect<Glimpse>(std::size_t(tiles.x) * tiles.y, 32, [&](Index k, auto& found) {
    Random random(k, hash_of(camera, 41));
    std::array<Ray, packet_size> rays;
    std::array<Hit, packet_size> hits;
    for (int r = 0; r < packet_size; ++r) {
      const Vec2 stratum(k % tiles.x * tile + r % tile, k / tiles.x * tile + r / tile);
      const Vec3 direction = view.direction((stratum + random.next2()) * step);
      rays[r] = {view.ray_origin(direction), direction};
    }
    stage.tracer.intersect(rays, hits, Coherence::bundled);
    for (int r = 0; r < packet_size; ++r) {
      if (!hits[r]) continue;
      const float facing = std::abs(dot(rays[r].direction, scene.polygons[polygon_at(stage.tracer, hits[r])].normal));
      const float depth = view.near_depth + hits[r].distance;
      const float pixel_size = depth * view.pixel_angle / std::sqrt(std::max(facing, least_cosine) * weight);
      found.push_back({hits[r], step.x * step.y * weight, pixel_size, camera});
    }
  });
  glimpses.insert(glimpses.end(), seen.begin(), seen.end());
  sky_pixels += (pixels - double(seen.size()) * step.x * step.y) * weight;
}

std::vector<Glimpse> look_from_viewpoints(const Stage& stage) {
  const Survey& survey = stage.survey;
  const Viewing::Zone& zone = survey.viewing.zones[0];
  return parallel_collect<Glimpse>(survey.viewpoints.size(), 4, [&](Index k, auto& found) {
    const Viewpoint& from = survey.viewpoints[k];
    const float distance = survey.viewing.distance_to({from.position, from.position});
    // Shared out so that a surface which sees as far as `distance` gets one pixel for each pixel size squared.
    const float pixels =
        4 * from.enclosure * from.spacing * square(from.spacing / (zone.pixel_angle * distance)) / distance;
    const auto rays = Index(std::clamp(pixels / pixels_per_glimpse, 32.F, 2048.F));
    const std::uint64_t shift = hash_of(k, 42);
    for (Index r = 0; r < rays; ++r) {
      const Hit hit = stage.tracer.intersect({from.position, square_to_sphere(even_point(r, shift))});
      if (!hit) continue;
      // What is far from this viewpoint is seen better from another.
      const float weight = std::min(1.F, square(distance / hit.distance));
      const Vec3 position = stage.tracer.position_of(hit);
      const float pixel_size =
          zone.pixel_angle * survey.viewing.distance_to({position, position}) / std::sqrt(from.enclosure);
      if (unit_float(Index(hash_of(shift, r))) < weight)
        found.push_back(
            {hit, pixels / float(rays), pixel_size, Index(stage.scene.cameras.size()), square(from.enclosure)});
    }
  });
}

/// A quad that is not quite flat is traced as two triangles, and its other points lie off them by up to this.
float warp_of(const Outline& outline, Vec3 normal) {
  float warp = 0;
  for (int k = 1; k < outline.count; ++k)
    warp = std::max(warp, std::abs(dot(outline.corners[k] - outline.corners[0], normal)));
  return warp;
}

}  // namespace

Stage::Stage(const Scene& scene, const PolygonEdges& edges, const Survey& survey, const Mesh& pieces)
    : scene(scene),
      edges(edges),
      survey(survey),
      triangles(triangulate(pieces)),
      tracer(scene, triangles.surface, BuildEffort::thorough),
      sources(tracer),
      triangle_clusters(2 * triangles.elements.size()),
      clearances(pieces.elements.size()) {
  const auto look = [&] {
    glimpses = look_from_viewpoints(*this);
    for (Index camera = 0; camera < scene.cameras.size(); ++camera)
      look_from_camera(*this, camera, glimpses, sky_pixels);
    double total = 0;
    pixels_so_far.reserve(glimpses.size());
    for (const Glimpse& glimpse : glimpses) pixels_so_far.push_back(total += glimpse.pixels);
  };
  in_parallel([&] { regions = find_regions(scene, pieces, triangles, survey.viewing); }, look);
  parallel_for(triangle_clusters.size(), 8192, [&](Index k) {
    triangle_clusters[k] = regions.cluster[face_of(triangles.elements[k / 2], int(k % 2))];
  });
  std::vector<float> cluster_pixels(regions.cluster_count);
  for (const Glimpse& glimpse : glimpses) cluster_pixels[regions.cluster[face_at(glimpse.hit)]] += glimpse.pixels;
  double roots = 0;
  for (const float pixels : cluster_pixels) roots += std::sqrt(pixels);
  if (roots > 0) clusters_seen = roots * roots / pixels_so_far.back();
  sources.hot_spots = find_hot_spots(tracer, sources.lights, survey.viewing.typical_distance);
  const std::size_t tries = glimpses.size() / 2;
  sources.learn_visibility(triangle_clusters, tries, [&](std::size_t k) {
    return tracer.intersect(bounce(receiver_at(tracer, glimpses[2 * k].hit), Random(k, 45).next2()));
  });
  if (!glimpses.empty())
    first_bounce_variation = scout_hot_spots(sources, walk_start(), survey.viewing.typical_distance);
  parallel_for(clearances.size(), 4096, [&](Index piece) {
    const Outline outline = pieces.outline(piece);
    clearances[piece] = clearance_for(outline.box().magnitude()) +
                        warp_of(outline, scene.polygons[pieces.elements[piece].polygons[front]].normal);
  });
}

Index spread_pick(std::span<const double> so_far, std::size_t k, std::size_t n) {
  const double place = (double(k) + Random(k, 43).next()) / double(n) * so_far.back();
  return Index(std::lower_bound(so_far.begin(), so_far.end() - 1, place) - so_far.begin());
}

}  // namespace lambent
