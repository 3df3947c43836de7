#include "refine/shadow_edges.h"

#include "core/parallel.h"

namespace lambent {
namespace {

// Ends that differ by less than this share of the brighter one show no step worth the vertices.
constexpr float least_contrast = 0.2F;
// The step is taken to begin and end this far from its two levels.
constexpr float shoulder = 0.08F;
// It is located to this many pixels, and the vertices stand as far again from it, since they are sampled a little off.
constexpr float precision_pixels = 0.1F;
constexpr float shortest_pixels = 0.6F;
// A step that fills more of its edge than this is a ramp, which Gouraud shading draws well.
constexpr float widest_step = 0.75F;

struct Pin {
  Index stop;  // The span runs from here to the next stop.
  Index face;
  Vec2 along{0, 1};
};

/// The part of 0 to 1 over which `brightness` goes from one of its end values to the other. The span's vertices were
/// found to differ by `shown_rise`.
template <class Brightness>
Vec2 find_step(const Brightness& brightness, float shown_rise, float precision) {
  const float start = brightness(0.F);
  const float rise = brightness(1.F) - start;
  if (std::abs(rise) < 0.5F * std::abs(shown_rise)) {
    // Either the step is not in the direct light, or it passes so near a vertex that its sample fell on the far side.
    if (start > 0 && start < 0.5F * std::abs(shown_rise)) return {0, 1};
    const float end = (start > 0) == (shown_rise > 0) ? 0 : 1;
    return {end - 2 * precision, end + 2 * precision};
  }
  std::array<Vec2, 2> brackets{Vec2(0, 1), Vec2(0, 1)};  // Round the first shoulder, and the second.
  for (Vec2& bracket : brackets) {
    while (bracket.y - bracket.x > std::max(precision, 0.15F * (brackets[1].x - brackets[0].y))) {
      const float middle = 0.5F * (bracket.x + bracket.y);
      const float level = (brightness(middle) - start) / rise;
      for (int k = 0; k < 2; ++k)
        if (middle > brackets[k].x && middle < brackets[k].y)
          brackets[k][int(level > (k == 0 ? shoulder : 1 - shoulder))] = middle;
    }
  }
  return {std::min(brackets[0].x, brackets[1].x) - precision, std::max(brackets[0].y, brackets[1].y) + precision};
}

}  // namespace

void pin_shadow_edges(Mesh& mesh, const Stage& stage, const Importance& importance, const VertexLight& light,
                      const LightField& field) {
  const auto ends = [&](Index stop) {
    return std::pair(mesh.stops[stop].vertex, mesh.stops[mesh.stops[stop].next].vertex);
  };
  const auto pixels_along = [&](Index stop) {
    const auto [from, to] = ends(stop);
    return distance(mesh.positions[from], mesh.positions[to]) / stage.survey.viewing.pixel_size(mesh.positions[from]);
  };
  const auto shown_rise = [&](Index face, Index stop) {
    const auto [from, to] = ends(stop);
    const float a = sum(light.irradiance[light.find(face, from)]);
    const float b = sum(light.irradiance[light.find(face, to)]);
    const float least = least_contrast * (std::max(a, b) + field.floor(mesh.elements[face / 2].polygons[face % 2]));
    return std::abs(a - b) > least ? b - a : 0;
  };
  auto pins = parallel_collect<Pin>(importance.density.size(), 2048, [&](Index face, auto& found) {
    const Element& element = mesh.elements[face / 2];
    if (mesh.outline(element).area() * importance.density[face] < 0.1F) return;
    for (const Edge& edge : std::span(element.edges.data(), element.count))
      for (Index stop = edge.first_stop; stop != edge.last_stop; stop = mesh.stops[stop].next)
        if (shown_rise(face, stop) != 0 && pixels_along(stop) > shortest_pixels) found.push_back({stop, face});
  });
  std::vector<bool> taken(mesh.stops.size());
  std::erase_if(pins, [&](const Pin& pin) {
    const bool repeated = taken[pin.stop];
    taken[pin.stop] = true;
    return repeated;
  });

  parallel_for(pins.size(), 32, [&](std::size_t k) {
    Pin& pin = pins[k];
    const auto [from, to] = ends(pin.stop);
    const Vec3 a = mesh.positions[from];
    const Vec3 b = mesh.positions[to];
    const bool contact = mesh.on_contact[from] && mesh.on_contact[to];
    pin.along =
        find_step([&](float t) { return field.rough_direct(light.query_on_border(pin.face, mix(a, b, t), contact)); },
                  shown_rise(pin.face, pin.stop), std::max(precision_pixels / pixels_along(pin.stop), 1.F / 256));
  });
  for (const Pin& pin : pins) {
    if (std::min(pin.along.y, 1.F) - std::max(pin.along.x, 0.F) > widest_step) continue;
    const auto [from, to] = ends(pin.stop);
    for (const float t : {pin.along.y, pin.along.x})
      if (t > 0.002F && t < 0.998F) insert_stop(mesh, pin.stop, mix(mesh.positions[from], mesh.positions[to], t));
  }
}

}  // namespace lambent
