#include "measure/grid.h"

#include <fmt/core.h>

#include <memory>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "measure/placement.h"
#include "refine/enclosures.h"

namespace lambent {
namespace {

// A face steeper than 60 degrees is a wall.
constexpr float least_rise = 0.5F;
// Of a spacing: rounding must neither lose a row of points nor open a crack between two faces.
constexpr float slack = 1e-3F;
// A horizontal plane under the whole CIE overcast sky gets this many times the zenith's luminance.
constexpr double overcast_factor = 7 * std::numbers::pi / 9;
// A table has less room under it than this, and a ceiling more.
constexpr float headroom_metres = 1.5F;
// A ceiling also has this much more room under it than over it. Between two like storeys, a sheet is a floor.
constexpr float clearly_more = 1.25F;
// Enough to tell on which side of a grid's object the room lies.
constexpr std::size_t sampled_points = 32;
// They find a window that is 1% of a room's surface.
constexpr int walks_from_a_point = 16;

Vec2 from_above(Vec3 position) { return {position.x, position.z}; }

/// A way to lay a grid on an object. Each is 1 for up or -1 for down.
struct Footing {
  float faces;   // Which way the fronts look that it lies on.
  float points;  // Which way its points face.
};
constexpr Footing on_top{1, 1}, underneath{-1, -1}, on_backs{-1, 1};

/// Raises the height, times `up`, of each of the plane's points that lies over the face.
void cover(const Scene& scene, const Polygon& face, const WorkPlane& plane, float up, std::vector<float>& heights) {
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
      if (inside) height = std::max(height, up * point.y);
    }
  }
}

/// It has no columns if the object has no such faces.
WorkPlane lay_out(const Scene& scene, const Grid& grid, Footing footing) {
  std::vector<const Polygon*> faces;
  for (const Polygon& polygon : scene.polygons)
    if (polygon.object == grid.object && footing.faces * polygon.normal.y >= least_rise) faces.push_back(&polygon);
  if (faces.empty()) return {};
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
  for (const Polygon* face : faces) cover(scene, *face, plane, footing.points, heights);
  plane.cells.assign(heights.size(), no_index);
  for (std::size_t cell = 0; cell < heights.size(); ++cell) {
    if (heights[cell] == -infinity) continue;
    const Vec2 place = plane.corner + Vec2(cell % plane.columns, cell / plane.columns) * plane.spacing;
    plane.cells[cell] = Index(plane.sensors.size());
    plane.sensors.push_back(
        {{place.x, footing.points * (heights[cell] + grid.height), place.y}, {0, footing.points, 0}});
  }
  return plane;
}

enum class Setting {
  open,     // In the light or in a room. The 0 of an unlit room is a result.
  outside,  // Of everything, with no daylight.
  buried,   // In a solid or a closed cupboard.
};

/// Lays each grid on the side of its object that is in the open.
class GridLayer {
 public:
  explicit GridLayer(const Scene& scene) : scene_(scene) {}

  WorkPlane lay(const Grid& grid) const {
    std::vector<WorkPlane> choices;
    for (const Footing footing : {on_top, underneath, on_backs}) choices.push_back(lay_out(scene_, grid, footing));
    if (choices[0].columns + choices[1].columns == 0)
      throw Error(fmt::format(
          "grid \"{}\": its object has no face that looks up or down. Name a floor, a table or a ceiling.", grid.name));
    // A sheet that only looks down is a ceiling, or a floor or a table whose corners run the wrong way.
    if (const float below = headroom(grid, underneath); below == 0) {
      choices.erase(choices.begin() + 1);
    } else if (choices[0].columns == 0 && below < std::max(headroom_metres, clearly_more * headroom(grid, on_backs))) {
      std::swap(choices[1], choices[2]);
    }
    std::erase_if(choices, [](const WorkPlane& plane) { return plane.sensors.empty(); });
    if (choices.empty())
      throw Error(fmt::format("grid \"{}\": none of its points lies over its object. Narrow its spacing.", grid.name));
    const auto chosen = std::ranges::find_if(choices, [&](const WorkPlane& plane) {
      return std::ranges::any_of(sample_of(plane), [&](const Sensor& one) { return setting_of(one) == Setting::open; });
    });
    if (chosen == choices.end()) return std::move(choices[0]);
    chosen->is_moved = chosen != choices.begin();
    leave_out_buried(*chosen);
    return std::move(*chosen);
  }

 private:
  Receiver placed(const Sensor& sensor) const {
    return place_receiver(tracer_, bounds_, sensor.position, sensor.normal);
  }

  static std::vector<Sensor> sample_of(const WorkPlane& plane) {
    std::vector<Sensor> sample(std::min(plane.sensors.size(), sampled_points));
    for (Index k = 0; k < sample.size(); ++k)
      sample[k] = plane.sensors[plane.sensors.size() > sampled_points
                                    ? std::size_t(double(even_number(k, 0)) * double(plane.sensors.size()))
                                    : k];
    return sample;
  }

  /// How far the object's faces typically are from the next surface on that side, or 0 if there is none.
  float headroom(Grid grid, Footing footing) const {
    grid.height = 0;
    std::vector<float> distances;
    for (const Sensor& sensor : sample_of(lay_out(scene_, grid, footing))) {
      const Hit hit = tracer_.intersect({placed(sensor).origin, sensor.normal});
      distances.push_back(hit ? hit.distance : 0);
    }
    return quantile(distances, 0.75F, 0);
  }

  Setting setting_of(const Sensor& sensor) const {
    const Vec3 point = placed(sensor).origin;
    const auto dark = enclosures_.dark_space(point, walks_from_a_point);
    if (!dark) return Setting::open;
    if (dark->is_open) return Setting::outside;
    return dark->is_solid || enclosures_.cramped_space(point) ? Setting::buried : Setting::open;
  }

  void leave_out_buried(WorkPlane& plane) const {
    std::vector<std::uint8_t> buried(plane.sensors.size());
    parallel_for(buried.size(), 16,
                 [&](std::size_t k) { buried[k] = std::uint8_t(setting_of(plane.sensors[k]) == Setting::buried); });
    std::vector<Sensor> kept;
    for (Index& cell : plane.cells) {
      if (cell == no_index) continue;
      if (buried[cell] == 0) kept.push_back(plane.sensors[cell]);
      cell = buried[cell] == 0 ? Index(kept.size() - 1) : no_index;
    }
    plane.buried = plane.sensors.size() - kept.size();
    plane.sensors = std::move(kept);
  }

  const Scene& scene_;
  const Box bounds_ = box_around(scene_.positions);
  const Surface surface_ = triangulate(scene_);
  const Tracer tracer_{scene_, surface_, BuildEffort::quick};
  const Enclosures enclosures_{tracer_};
};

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

WorkPlane lay_out_grid(const Scene& scene, const Grid& grid) { return GridLayer(scene).lay(grid); }

std::vector<WorkPlane> measure_grids(const Scene& scene, const MeterSettings& settings) {
  std::vector<WorkPlane> planes;
  std::vector<Sensor> sensors;
  for (const GridLayer layer(scene); const Grid& grid : scene.grids) {
    const WorkPlane& plane = planes.emplace_back(layer.lay(grid));
    sensors.insert(sensors.end(), plane.sensors.begin(), plane.sensors.end());
  }
  const std::vector<Reading> readings = measure_illuminance(scene, sensors, settings);
  const double outdoors = scene.sky.model == SkyModel::overcast ? overcast_factor * luminance(scene.sky.radiance) : 0;
  const auto sky_only = outdoors > 0 ? without_other_lights(scene) : nullptr;
  const std::vector<Reading> daylight = sky_only ? measure_illuminance(*sky_only, sensors, settings) : readings;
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
