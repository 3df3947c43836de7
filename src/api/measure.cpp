#include "lambent/measure.h"

#include <fmt/core.h>

#include "api/checks.h"
#include "api/inside.h"
#include "read/files.h"
#include "read/points.h"
#include "write/atomic_file.h"
#include "write/plan.h"
#include "write/tables.h"

namespace lambent::api {
namespace {

constexpr double finest_error = 1e-4, finest_accuracy = 1e-6;

std::shared_ptr<const lambent::Scene> scene_of(const Subject& subject) {
  const auto* solution = std::get_if<Solution>(&subject);
  return Inside::of(solution != nullptr ? solution->scene() : std::get<Scene>(subject));
}

MeterSettings checked(const MeasureSettings& settings) {
  require(settings.error >= finest_error && settings.error <= 1, "the error must be from 0.01% to 100%");
  return {settings.error, settings.progress};
}

void append(std::span<const Reading> readings, std::vector<Illuminance>& values) {
  for (const Reading& reading : readings) values.push_back({reading.illuminance, reading.margin});
}

std::string with_illuminance(PointTable table, std::span<const Illuminance> values) {
  const std::string added = "illuminance";
  for (std::string& heading : table.header)
    if (lower_case(heading).ends_with(added) && (heading.size() == added.size() || heading.starts_with("earlier ")))
      heading = std::string("earlier ").append(heading);
  table.header.push_back(added);
  std::string csv = csv_line(table.header);
  for (std::size_t k = 0; k < values.size(); ++k) {
    std::vector<std::string> cells = std::move(table.rows[k].cells);
    cells.resize(table.header.size());
    cells.back() = measured_text(values[k].value);
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace

std::vector<Illuminance> measure(const Subject& subject, const std::vector<Sensor>& sensors,
                                 const MeasureSettings& settings) {
  const MeterSettings wanted = checked(settings);
  const auto scene = scene_of(subject);
  std::vector<lambent::Sensor> placed;
  for (const auto& [p, n] : sensors) {
    const Vec3d position = Vec3d(p[0], p[1], p[2]) - scene->origin, normal(n[0], n[1], n[2]);
    require(length(position) < 1e4 * limits::coordinate && std::isnormal(length(normal)),
            "a sensor needs a finite position and a normal that is not 0");
    placed.push_back({position, normalize(normal)});
  }
  std::vector<Illuminance> values;
  with_threads(settings.threads, [&] { append(measure_illuminance(*scene, placed, wanted), values); });
  return values;
}

PointReport measure_points(const Subject& subject, const Path& points_file, const MeasureSettings& settings) {
  PointTable table = parse_points(Text(read_file(points_file, most_points_bytes), points_file));
  glm::dmat3 to_world = scene_of(subject)->file_to_world;
  if (table.metres) to_world *= *table.metres / length(to_world[0]);
  std::vector<Sensor> sensors;
  for (const PointTable::Row& row : table.rows) {
    const Vec3d p = to_world * row.position, n = to_world * row.normal;
    sensors.push_back({{p.x, p.y, p.z}, {n.x, n.y, n.z}});
  }
  PointReport report{.values = measure(subject, sensors, settings), .warnings = table.warnings};
  report.csv = with_illuminance(std::move(table), report.values);
  return report;
}

GridReport measure_grids(const Subject& subject, const MeasureSettings& settings) {
  const auto scene = scene_of(subject);
  if (scene->grids.empty())
    throw Error("the scene has no grids to measure. Name a file of points, or add \"grids\" to the scene.");
  const auto planes = on_threads(settings.threads, [&] { return lambent::measure_grids(*scene, checked(settings)); });
  GridReport report{{}, grid_summary_csv(planes), grid_points_csv(*scene, planes), plan_svg(*scene, planes)};
  for (const WorkPlane& plane : planes) {
    append(plane.readings, report.values);
    if (plane.is_moved)
      report.warnings.push_back(fmt::format(
          "grid \"{}\": no light reaches its usual side, so it is laid {}", plane.name,
          plane.sensors[0].normal.y < 0 ? "under its object, facing down" : "over its object's bottom, facing up"));
    if (plane.buried > 0)
      report.warnings.push_back(fmt::format("grid \"{}\": {} of its {} points lie inside something, and are left out",
                                            plane.name, plane.buried, plane.buried + plane.sensors.size()));
    if (Spread(illuminances_of(plane.readings)).maximum == 0)
      report.warnings.push_back(
          fmt::format("grid \"{}\": no light reaches any of its points; check its object and its height", plane.name));
  }
  return report;
}

ViewFactors view_factors(const Scene& scene, const ViewFactorSettings& settings) {
  require(settings.accuracy.value_or(1) >= finest_accuracy && settings.accuracy.value_or(1) <= 1,
          "the accuracy must be from 1e-6 to 1");
  const lambent::Scene& inside = *Inside::of(scene);
  const lambent::ViewFactors matrix = on_threads(settings.threads, [&] {
    return lambent::view_factors(inside, {.accuracy = settings.accuracy, .progress = settings.progress});
  });
  return {column_names(inside),
          matrix.areas,
          matrix.factors,
          matrix.accuracy,
          matrix.method == ViewFactorMethod::sampled,
          view_factors_csv(inside, matrix)};
}

void save_text(const Path& file, std::string_view text) { write_file(file, text); }

}  // namespace lambent::api
