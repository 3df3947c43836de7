#include "measure/iso_lines.h"

namespace lambent {
namespace {

constexpr double most_even_levels = 10;
// Beyond this ratio of the maximum to the mean, even steps would crowd around one bright patch.
constexpr double peaked = 3;
constexpr double widest_ratio = 500;
// Steps smaller than this share of the light would only trace the measurement's noise.
constexpr double finest_step = 0.01;

/// Appends the segment along which a convex polygon's values, kept in z, cross the level.
void add_crossing(std::span<const Vec3> corners, float level, std::vector<Segment>& segments) {
  Segment ends;
  int count = 0;
  Vec3 from = corners.back();
  for (const Vec3 to : corners) {
    if ((from.z > level) != (to.z > level) && count < 2)
      ends[count++] = mix(from, to, (level - from.z) / (to.z - from.z));
    from = to;
  }
  if (count == 2) segments.push_back(ends);
}

/// The series 1, 2, 5, 10 and so on, strictly between two positive values.
std::vector<double> round_numbers(double low, double high) {
  std::vector<double> numbers;
  for (int power = int(std::floor(std::log10(low))); std::pow(10, power) < high; ++power)
    for (const int digit : {1, 2, 5})
      if (const double number = digit * std::pow(10, power); number > low && number < high) numbers.push_back(number);
  return numbers;
}

}  // namespace

std::vector<double> iso_levels(const Spread& spread) {
  if (!(spread.maximum > spread.minimum)) return {};
  if (spread.maximum > peaked * spread.mean)
    return round_numbers(std::max(spread.minimum, spread.maximum / widest_ratio), spread.maximum);
  const double least = std::max((spread.maximum - spread.minimum) / most_even_levels, finest_step * spread.maximum);
  const double step = round_numbers(least, 10 * least).front();
  std::vector<double> levels;
  for (int k = int(spread.minimum / step) + 1; k * step < spread.maximum; ++k) levels.push_back(k * step);
  return levels;
}

std::vector<Segment> iso_line(const WorkPlane& plane, double level) {
  std::vector<Segment> segments;
  std::vector<Vec3> corners;
  for (int row = 0; row + 1 < plane.rows; ++row) {
    for (int column = 0; column + 1 < plane.columns; ++column) {
      corners.clear();
      Vec3 total(0);
      for (const int step : {0, 1, plane.columns + 1, plane.columns}) {
        const Index sensor = plane.cells[row * plane.columns + column + step];
        if (sensor == no_index) continue;
        const Vec3 position = plane.sensors[sensor].position;
        total += corners.emplace_back(position.x, position.z, plane.readings[sensor].illuminance);
      }
      // A fan about the middle settles which way the lines pass a saddle.
      for (std::size_t k = 0; k < corners.size() && corners.size() >= 3; ++k)
        add_crossing({{corners[k], corners[(k + 1) % corners.size()], total / float(corners.size())}}, float(level),
                     segments);
    }
  }
  return segments;
}

std::vector<Segment> section_of(const Scene& scene, float height) {
  std::vector<Segment> segments;
  std::vector<Vec3> corners;
  for (const Polygon& polygon : scene.polygons) {
    corners.clear();
    for (const Index vertex : scene.vertices_of(polygon))
      corners.emplace_back(scene.positions[vertex].x, scene.positions[vertex].z, scene.positions[vertex].y);
    add_crossing(corners, height, segments);
  }
  return segments;
}

}  // namespace lambent
