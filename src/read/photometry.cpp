#include "read/photometry.h"

#include <map>

#include "scene/transform.h"

namespace lambent {

Photometry read_photometry(const Path& file) {
  const std::string bytes = read_file(file, limits::scene_bytes);
  const Text text(bytes, file);
  return extension_of(file) == ".ldt" ? parse_eulumdat(text) : parse_ies(text);
}

double flux_of(const Photometry& photometry) {
  const auto& vertical = photometry.vertical_degrees;
  const auto& horizontal = photometry.horizontal_degrees;
  const auto& candela = photometry.candela;
  double flux = 0;
  for (std::size_t v = 1; v < vertical.size(); ++v) {
    // The exact integral of an intensity that is linear in the angle, as it is when sampled.
    const Vec2d low = turn_of(vertical[v - 1]);
    const Vec2d high = turn_of(vertical[v]);
    const double mean_cosine = (high.y - low.y) / ((double(vertical[v]) - vertical[v - 1]) * degree);
    const auto zone = [&](std::size_t h) {
      return candela[h * vertical.size() + v - 1] * (low.x - mean_cosine) +
             candela[h * vertical.size() + v] * (mean_cosine - high.x);
    };
    for (std::size_t h = 1; h < horizontal.size(); ++h)
      flux += (zone(h - 1) + zone(h)) / 2 * (horizontal[h] - horizontal[h - 1]) * degree;
  }
  return flux;
}

Photometry all_around(const Text& text, const Photometry& planes, bool mirror_c0, bool mirror_c90) {
  std::map<float, std::size_t> sources;
  const auto add = [&](float angle, std::size_t plane) {
    sources.emplace(angle - 360 * std::floor(angle / 360), plane);
  };
  for (std::size_t plane = 0; plane < planes.horizontal_degrees.size(); ++plane)
    add(planes.horizontal_degrees[plane], plane);
  if (mirror_c90)
    for (const auto& [angle, plane] : std::map(sources)) add(180 - angle, plane);
  if (mirror_c0)
    for (const auto& [angle, plane] : std::map(sources)) add(360 - angle, plane);
  sources.erase(360);

  const std::size_t rows = planes.vertical_degrees.size();
  Photometry result{planes.vertical_degrees};
  const auto append = [&](float angle, std::size_t plane, std::size_t other, float weight) {
    result.horizontal_degrees.push_back(angle);
    for (std::size_t row = 0; row < rows; ++row)
      result.candela.push_back(
          std::lerp(planes.candela[plane * rows + row], planes.candela[other * rows + row], weight));
  };
  if (sources.empty()) sources[0] = 0;
  const auto [first_angle, first] = *sources.begin();
  const auto [last_angle, last] = *sources.rbegin();
  const float toward_last = first_angle / (first_angle + 360 - last_angle);
  if (first_angle > 0) append(0, first, last, toward_last);
  for (const auto& [angle, plane] : sources) append(angle, plane, plane, 0);
  append(360, first, last, toward_last);
  const double flux = flux_of(result);
  if (!(flux > 0 && flux < limits::light))
    text.fail(text.view().data(),
              "the intensities give no light, or impossibly much. Check the file's lumens and multiplier.");
  return result;
}

}  // namespace lambent
