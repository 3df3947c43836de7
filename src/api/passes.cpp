#include "lambent/passes.h"

#include "api/checks.h"
#include "api/exposure.h"
#include "api/inside.h"
#include "refine/solve.h"
#include "render/tone.h"
#include "write/passes_report.h"

namespace lambent::api {
namespace {

constexpr double reference_pixels = 320 * 180;  // A few seconds of path tracing.

ReportView view_of(const lambent::Scene& scene, const PassesSettings& settings) {
  ReportView view{scene.cameras.front(), scene.width, scene.height};
  const double scale = std::min(std::sqrt(reference_pixels / (double(scene.width) * scene.height)), 1.0);
  LinearImage& reference = view.reference;
  reference.width = std::max(int(std::lround(scale * scene.width)), 1);
  reference.height = std::max(int(std::lround(scale * scene.height)), 1);
  reference.pixels = trace_reference(scene, view.camera, reference.width, reference.height, settings.reference_samples);
  view.exposure = exposure_factor(settings.exposure, [&] { return automatic_exposure(reference.pixels); });
  return view;
}

lambent::Solution solve_into(PassesReport& report, const Scene& scene, const Method& method) {
  report.begin_method(method.label);
  bool any_pass = false;
  const SolveObservers observers{
      .polygons = [&](const lambent::Solution& stage) { report.add_polygons(stage); },
      .bounce = [&](int bounces, const lambent::Solution& stage) { report.add_bounce(bounces, stage); },
      .pass =
          [&](const lambent::Solution& stage) {
            report.add_pass(stage);
            any_pass = true;
          }};
  lambent::Solution solution = lambent::solve(Inside::of(scene), method.settings, observers);
  if (!any_pass) report.add_pass(solution);  // It was stopped early.
  return solution;
}

}  // namespace

Solution write_passes(const Scene& scene, const std::vector<Method>& methods, const std::filesystem::path& folder,
                      const PassesSettings& settings) {
  require(!methods.empty(), "a report needs a method");
  require(!Inside::of(scene)->cameras.empty(), "a report needs a camera");
  require(settings.reference_samples >= 1, "the reference needs at least one sample");
  for (const Method& method : methods) require_valid(method.settings);
  for (const std::filesystem::path& source : scene.source_files())
    for (const auto& picture : ReportFolder::places_of(source.filename(), folder, methods.size()))
      check_output(picture, {source});
  std::vector<std::optional<int>> last_passes(methods.size());
  std::ranges::transform(methods, last_passes.begin(), [](const Method& method) { return method.settings.passes; });
  const ReportFolder place(folder, last_passes);
  return Inside::wrap(on_threads(methods[0].settings.threads, [&] {
    PassesReport report(place, settings.title, view_of(*Inside::of(scene), settings));
    lambent::Solution first = solve_into(report, scene, methods[0]);
    Ending ending = first.stats.ending;
    for (std::size_t k = 1; k < methods.size() && ending != Ending::cancelled; ++k)
      ending = solve_into(report, scene, methods[k]).stats.ending;
    report.finish();
    return first;
  }));
}

}  // namespace lambent::api
