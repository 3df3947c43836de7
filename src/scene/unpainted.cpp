#include "scene/unpainted.h"

#include <fmt/format.h>

#include "core/buckets.h"
#include "scene/appearance.h"
#include "scene/area_samples.h"

namespace lambent {
namespace {

constexpr Index samples = 1024;

/// At full scale but for a level of 255 or two, and white or cream. A strong colour such as (1, 0, 0) was chosen.
bool is_pure_white(Rgb colour) { return max_component(colour) >= 0.99F && min_component(colour) >= 0.75F; }

}  // namespace

void paint_pure_whites(Scene& scene, std::span<const Finish> finishes) {
  const Buckets suspects(finishes.size(), scene.polygons.size(), [&](Index polygon) {
    const Index k = scene.polygons[polygon].material;
    const Material& material = scene.materials[k];
    return finishes[k].is_nominal && !material.is_glass() && is_pure_white(material.reflectance) ? k : no_index;
  });
  std::vector<Index> painted;
  for (Index k = 0; k < finishes.size(); ++k)
    if (is_pure_white(AreaSamples(scene, suspects[k], samples).mean_of(scene, reflectance_at))) painted.push_back(k);
  for (const Index k : painted) scene.materials[k].reflectance *= unpainted_reflectance;
  if (!painted.empty())
    scene.notes.push_back(fmt::format(
        "Material \"{}\"{} pure white, which no paint is, so {} of the light is reflected. A scene file can give "
        "another value.",
        scene.materials[painted[0]].name,
        painted.size() > 1 ? fmt::format(" and {} more are", painted.size() - 1) : " is", unpainted_reflectance));
}

}  // namespace lambent
