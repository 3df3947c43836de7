#include "measure/grid.h"

#include <fmt/core.h>

#include <numeric>

#include "core/error.h"

namespace lambent {
namespace {

// A face steeper than 60 degrees is a wall.
constexpr float least_rise = 0.5F;
// Of a spacing: rounding must neither lose a row of points nor open a crack between two faces.
constexpr float slack = 1e-3F;
// A horizontal plane under the whole CIE overcast sky gets this many times the zenith's luminance.
constexpr double overcast_factor = 7 * std::numbers::pi / 9;

Vec2 from_above(Vec3 position) { return {position.x, position.z}; }

/// The object's faces that look up or, if it has none, those whose backs do.
std::vector<const Polygon*> upward_faces(const Scene& scene, Index object) {
  std::vector<const Polygon*> faces;
  for (const float sign : {1.F, -1.F}) {
    for (const Polygon& polygon : scene.polygons)
      if (polygon.object == object && sign * polygon.normal.y >= least_rise) faces.push_back(&polygon);
    if (!faces.empty()) break;
  }
  return faces;
}

/// Raises the height of each of the plane's points that lies over the face.
void cover(const Scene& scene, const Polygon& face, const WorkPlane& plane, std::vector<float>& heights) {
  const auto vertices = scene.vertices_of(face);
  Box box;
  for (const Index vertex : vertices) box.add(scene.positions[vertex]);
  const Vec2 last(plane.columns - 1, plane.rows - 1);
  const glm::ivec2 low = max(ceil((from_above(box.low) - plane.corner) / plane.spacing - slack), 0.F);
  const glm::ivec2 high = min(floor((from_above(box.high) - plane.corner) / plane.spacing + slack), last);
  const Vec3 anchor = scene.positions[vertices.back()];
  for (int row = low.y; row <= high.y; ++row) {
    for (int column = low.x; column <= high.x; ++column) {
      const Vec2 place = plane.corner + Vec2(column, row) * plane.spacing;
      const Vec3 point(place.x, anchor.y - dot(place - from_above(anchor), from_above(face.normal)) / face.normal.y,
                       place.y);
      Vec3 from = anchor;
      const bool inside = std::ranges::all_of(vertices, [&](Index vertex) {
        const Vec3 edge = scene.positions[vertex] - from;
        const float depth = dot(cross(edge, point - from), face.normal);
        from = scene.positions[vertex];
        return depth >= -slack * plane.spacing * length(edge);
      });
      float& height = heights[std::size_t(row) * plane.columns + column];
      if (inside) height = std::max(height, point.y);
    }
  }
}

/// Daylight factor counts the sky's light alone. Null if that is all there is.
std::shared_ptr<const Scene> without_other_lights(const Scene& scene) {
  if (scene.point_lights.empty() && scene.suns.empty() && std::ranges::none_of(scene.materials, &Material::emits))
    return nullptr;
  const auto dark = std::make_shared<Scene>(scene);
  dark->point_lights.clear();
  dark->suns.clear();
  for (Material& material : dark->materials) material.emission = Rgb(0);
  return dark;
}

}  // namespace

WorkPlane lay_out_grid(const Scene& scene, const Grid& grid) {
  const std::vector<const Polygon*> faces = upward_faces(scene, grid.object);
  if (faces.empty())
    throw Error(fmt::format("grid \"{}\": its object has no face that looks up. Name a floor or a table.", grid.name));
  Box box;
  for (const Polygon* face : faces)
    for (const Index vertex : scene.vertices_of(*face)) box.add(scene.positions[vertex]);
  const Vec2 counts = max(floor(from_above(box.size()) / grid.spacing + slack), 1.F);
  if (!(double(counts.x) * counts.y <= most_grid_points))
    throw Error(fmt::format("grid \"{}\" has {:.0f} by {:.0f} points, and the limit is {} in all. Widen its spacing.",
                            grid.name, counts.x, counts.y, most_grid_points));
  WorkPlane plane{grid.name, from_above(box.centre()) - (counts - 1.F) * (grid.spacing / 2), grid.spacing,
                  int(counts.x), int(counts.y)};
  std::vector<float> heights(std::size_t(plane.columns) * plane.rows, -infinity);
  for (const Polygon* face : faces) cover(scene, *face, plane, heights);
  plane.cells.assign(heights.size(), no_index);
  for (std::size_t cell = 0; cell < heights.size(); ++cell) {
    if (heights[cell] == -infinity) continue;
    const Vec2 place = plane.corner + Vec2(cell % plane.columns, cell / plane.columns) * plane.spacing;
    plane.cells[cell] = Index(plane.sensors.size());
    plane.sensors.push_back({{place.x, heights[cell] + grid.height, place.y}, {0, 1, 0}});
  }
  if (plane.sensors.empty())
    throw Error(fmt::format("grid \"{}\": none of its points lies over its object. Narrow its spacing.", grid.name));
  return plane;
}

std::vector<WorkPlane> measure_grids(const std::shared_ptr<const Scene>& scene, const Solution* solution,
                                     const MeterSettings& settings) {
  std::vector<WorkPlane> planes;
  std::vector<Sensor> sensors;
  for (const Grid& grid : scene->grids) {
    const WorkPlane& plane = planes.emplace_back(lay_out_grid(*scene, grid));
    sensors.insert(sensors.end(), plane.sensors.begin(), plane.sensors.end());
  }
  const std::vector<Reading> readings = measure_illuminance(scene, solution, sensors, settings);
  const double outdoors = scene->sky.model == SkyModel::overcast ? overcast_factor * luminance(scene->sky.radiance) : 0;
  const auto sky_only = outdoors > 0 ? without_other_lights(*scene) : nullptr;
  const std::vector<Reading> daylight = sky_only ? measure_illuminance(sky_only, nullptr, sensors, settings) : readings;
  std::size_t next = 0;
  for (WorkPlane& plane : planes) {
    for (const std::size_t end = next + plane.sensors.size(); next < end; ++next) {
      plane.readings.push_back(readings[next]);
      if (outdoors > 0) plane.daylight_factors.push_back(100 * daylight[next].illuminance / outdoors);
    }
  }
  return planes;
}

Spread::Spread(std::span<const double> values)
    : minimum(std::ranges::min(values)),
      mean(std::accumulate(values.begin(), values.end(), 0.) / double(values.size())),
      maximum(std::ranges::max(values)) {}

std::vector<double> illuminances_of(std::span<const Reading> readings) {
  std::vector<double> values(readings.size());
  std::ranges::transform(readings, values.begin(), &Reading::illuminance);
  return values;
}

}  // namespace lambent
