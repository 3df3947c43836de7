#include "scene/shapes.h"

#include <array>

namespace lambent {
namespace {

/// A piece of a profile, with the normal at each end.
struct Band {
  std::array<Vec2d, 2> points, normals;
};

Shape revolve(const std::vector<Band>& bands, int segments) {
  double total = 0;
  for (const Band& band : bands) total += distance(band.points[0], band.points[1]);
  Shape shape;
  double along = 0;
  for (const Band& band : bands) {
    const auto first = Index(shape.positions.size());
    const std::array ends{along, along + distance(band.points[0], band.points[1])};
    along = ends[1];
    for (int step = 0; step <= segments; ++step) {
      for (int end = 0; end < 2; ++end) {
        // A point on the axis serves one triangle, and takes the normal from that triangle's middle.
        const double share = (step % segments + (band.points[end].x == 0 ? 0.5 : 0)) / segments;
        const Vec2d turn = -turn_of(360 * share);
        const auto turned = [&](Vec2d v) { return Vec3d(v.x * turn.y, v.y, v.x * turn.x); };
        shape.positions.push_back(turned(band.points[end]));
        shape.normals.emplace_back(turned(band.normals[end]));
        shape.uvs.emplace_back(step == segments ? 1 : share, 1 - ends[end] / total);
      }
    }
    for (Index k = first; k < first + 2 * segments; k += 2) {
      if (band.points[0].x == 0) {
        shape.add_face({k, k + 3, k + 1});
      } else if (band.points[1].x == 0) {
        shape.add_face({k, k + 2, k + 1});
      } else {
        shape.add_face({k, k + 2, k + 3, k + 1});
      }
    }
  }
  return shape;
}

/// A flat ring that reaches the axis is better as one polygon than as a fan of slivers.
void add_cap(Shape& shape, double radius, double height, bool faces_up, int segments) {
  for (int step = 0; step < segments; ++step) {
    const Vec2d turn = -turn_of(360 * (double(faces_up ? step : segments - 1 - step) / segments));
    shape.corner_positions.push_back(Index(shape.positions.size()));
    shape.positions.emplace_back(radius * turn.y, height, radius * turn.x);
    shape.normals.emplace_back(0, faces_up ? 1 : -1, 0);
    shape.uvs.emplace_back(0.5 + 0.5 * turn.y, 0.5 + 0.5 * turn.x);
  }
  shape.end_face();
}

}  // namespace

Shape make_box(Vec3d low, Vec3d high) {
  Shape shape;
  for (int k = 0; k < 8; ++k) shape.positions.push_back(mix(low, high, glm::bvec3(k & 4, k & 2, k & 1)));
  shape.corner_positions = {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3};
  shape.face_starts = {0, 4, 8, 12, 16, 20, 24};
  return shape;
}

Shape make_rectangle(Vec2d size) {
  Shape shape{.uvs = {{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
  for (const Vec2d uv : shape.uvs) shape.positions.emplace_back((uv.x - 0.5) * size.x, 0, (uv.y - 0.5) * size.y);
  shape.add_face({0, 1, 2, 3});
  return shape;
}

Shape make_sphere(double radius, int segments, int rings) {
  const auto normal = [&](int ring) { return turn_of(180.0 * ring / rings - 90); };
  std::vector<Band> bands(rings);
  for (int ring = 0; ring < rings; ++ring)
    bands[ring] = {{radius * normal(ring), radius * normal(ring + 1)}, {normal(ring), normal(ring + 1)}};
  return revolve(bands, segments);
}

Shape make_lathe(std::span<const Vec2d> profile, int segments, double crease_degrees) {
  std::vector<Band> bands;
  Vec2d last_normal(0);
  for (std::size_t k = 1; k < profile.size(); ++k) {
    const Vec2d from = profile[k - 1];
    const Vec2d to = profile[k];
    if (from == to || (from.x == 0 && to.x == 0)) {
      last_normal = Vec2d(0);
      continue;
    }
    const Vec2d normal = normalize(Vec2d(to.y - from.y, from.x - to.x));
    Band band{{from, to}, {normal, normal}};
    if (last_normal != Vec2d(0) && dot(normal, last_normal) > turn_of(crease_degrees).x)
      band.normals[0] = bands.back().normals[1] = normalize(normal + last_normal);
    bands.push_back(band);
    last_normal = normal;
  }
  const auto caps = std::stable_partition(bands.begin(), bands.end(), [](const Band& band) {
    return band.points[0].y != band.points[1].y || (band.points[0].x != 0 && band.points[1].x != 0);
  });
  Shape shape = revolve({bands.begin(), caps}, segments);
  for (const Band& cap : std::vector(caps, bands.end()))
    add_cap(shape, cap.points[0].x + cap.points[1].x, cap.points[0].y, cap.points[1].x == 0, segments);
  return shape;
}

Shape make_heightfield(std::span<const double> heights, Index columns, Vec2d size) {
  const auto rows = Index(heights.size() / columns);
  Shape shape;
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) {
      const Index k = row * columns + column;
      const Vec2d uv = Vec2d(column, row) / Vec2d(columns - 1, rows - 1);
      shape.positions.emplace_back((uv.x - 0.5) * size.x, heights[k], (uv.y - 0.5) * size.y);
      shape.uvs.emplace_back(uv);
      if (row == 0 || column == 0) continue;
      shape.add_face({k - columns - 1, k - 1, k});
      shape.add_face({k - columns - 1, k, k - columns});
    }
  }
  return shape;
}

}  // namespace lambent
