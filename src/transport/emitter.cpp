#include "transport/emitter.h"

#include "core/buckets.h"

namespace lambent {
namespace {

/// Van Oosterom and Strackee's formula, for unit vectors.
double solid_angle(Vec3d a, Vec3d b, Vec3d c) {
  return 2 * std::atan2(std::abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

/// Arvo, "Stratified Sampling of Spherical Triangles" (1995): the direction that cuts off `area`, `v` of the way out.
Vec3d direction_in_triangle(Vec3d a, Vec3d b, Vec3d c, double area, double v) {
  const auto away_from = [](Vec3d from, Vec3d to) { return normalize(to - dot(to, from) * from); };
  const Vec3d toward_b = away_from(a, b);
  const Vec3d toward_c = away_from(a, c);
  const double cos_alpha = dot(toward_b, toward_c);
  const double sin_alpha = length(cross(toward_b, toward_c));
  const double s = std::sin(area) * cos_alpha - std::cos(area) * sin_alpha;
  const double t = std::cos(area) * cos_alpha + std::sin(area) * sin_alpha;
  const double p = t - cos_alpha;
  const double q = s + sin_alpha * dot(a, b);
  const double cos_side = std::clamp(((q * t - p * s) * cos_alpha - q) / ((q * s + p * t) * sin_alpha), -1., 1.);
  const Vec3d cut = cos_side * a + std::sqrt(1 - cos_side * cos_side) * toward_c;
  const double z = 1 - v * (1 - dot(cut, b));
  return z * b + std::sqrt(std::max(0., 1 - z * z)) * away_from(b, cut);
}

}  // namespace

Emitter make_emitter(const Scene& scene, Index polygon, const std::array<Vec3, 4>& corners, int count) {
  const auto& [a, b, c, d] = corners;
  const float first = 0.5F * length(cross(b - a, c - a));
  const float area = first + (count == 4 ? 0.5F * length(cross(c - a, d - a)) : 0);
  const Material& material = scene.material_of(polygon);
  return {corners,
          count,
          polygon,
          scene.polygons[polygon].normal,
          area,
          first / area,
          count == 4 && length_squared(a + c - b - d) < 1e-8F * area,
          material.emission_texture == no_index && material.alpha_cutoff == 0,
          box_around({corners.data(), std::size_t(count)})};
}

std::pair<Vec3, float> Emitter::point_by_solid_angle(Vec3 origin, Vec2 u) const {
  std::array<Vec3d, 4> to{};
  for (int k = 0; k < count; ++k) to[k] = normalize(Vec3d(corners[k]) - Vec3d(origin));
  const double first = solid_angle(to[0], to[1], to[2]);
  const double total = first + (count == 4 ? solid_angle(to[0], to[2], to[3]) : 0);
  const double part = u.x * total;
  const int k = part <= first ? 1 : 2;
  const Vec3d direction = direction_in_triangle(to[0], to[k], to[k + 1], k == 1 ? part : part - first, u.y);
  const double reach = dot(corners[0] - origin, normal) / dot(direction, Vec3d(normal));
  if (!(reach > 0 && reach < infinity)) return {corners[0], 0};
  return {Vec3d(origin) + reach * direction, total};
}

std::vector<Emitter> find_emitters(const Tracer& tracer) {
  const Scene& scene = tracer.scene;
  const Surface& surface = tracer.surface;
  const Buckets faces(scene.polygons.size(), 2 * std::size_t(tracer.triangle_count), [&](Index face) {
    const Triangle& triangle = surface.triangles[face / 2];
    const Index polygon = triangle.polygons[face % 2];
    return scene.material_of(polygon).emits() && shows_front(triangle, int(face % 2)) ? polygon : no_index;
  });
  std::vector<Emitter> emitters;
  for (Index p = 0; p < scene.polygons.size(); ++p) {
    if (faces[p].empty()) continue;
    const std::size_t first = emitters.size();
    const auto vertices = scene.vertices_of(scene.polygons[p]);
    const auto corner = [&](std::size_t k) { return scene.positions[vertices[k % vertices.size()]]; };
    double whole = 0;
    for (std::size_t k = 1; k + 1 < vertices.size(); k += 2) {
      emitters.push_back(make_emitter(scene, p, {corner(0), corner(k), corner(k + 1), corner(k + 2)},
                                      k + 2 < vertices.size() ? 4 : 3));
      whole += emitters.back().area;
    }
    double exposed = 0;
    for (const Index face : faces[p]) exposed += surface.area(face / 2);
    if (exposed > 0.999 * whole) continue;
    emitters.resize(first);
    for (const Index face : faces[p]) {
      const auto [a, b, c] = surface.corners(face / 2);
      emitters.push_back(make_emitter(scene, p, {a, b, c, a}, 3));
    }
  }
  std::erase_if(emitters, [](const Emitter& emitter) { return !(emitter.area > 0); });
  return emitters;
}

}  // namespace lambent
