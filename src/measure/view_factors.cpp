#include "measure/view_factors.h"

#include <fmt/core.h>

#include "core/error.h"
#include "measure/view_methods.h"
#include "refine/settled.h"

namespace lambent {
namespace {

// Each further digit takes at least thirty times the rays.
constexpr double exact_accuracy = 1e-4, sampled_accuracy = 1e-3;

}  // namespace

ViewFactors view_factors(const Scene& scene, const ViewFactorSettings& settings) {
  const std::size_t count = scene.objects.size();
  if (count > most_view_factor_objects)
    throw Error(fmt::format("there are {} objects, and a matrix of view factors holds at most {}. Put some in groups.",
                            count, most_view_factor_objects));
  const Mesh mesh = settled_mesh(scene);
  ViewFactors result{std::vector<double>(count), std::vector<double>(count * (count + 1)),
                     settings.accuracy.value_or(exact_accuracy), ViewFactorMethod::exact};
  for_each_front(scene, mesh, [&](const Element& element, int, Index object) {
    result.areas[object] += mesh.outline(element).area();
  });
  if (settings.method != ViewFactorMethod::sampled && integrate_view_factors(scene, mesh, settings, result))
    return result;
  result.method = ViewFactorMethod::sampled;
  result.accuracy = settings.accuracy.value_or(sampled_accuracy);
  sample_view_factors(scene, mesh, settings, result);
  return result;
}

}  // namespace lambent
