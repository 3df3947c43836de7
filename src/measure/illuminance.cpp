#include "measure/illuminance.h"

#include <atomic>
#include <utility>

#include "core/parallel.h"
#include "core/quantile.h"
#include "measure/correction.h"
#include "measure/placement.h"
#include "measure/point_gather.h"
#include "measure/progress.h"
#include "refine/solve.h"

namespace lambent {
namespace {

// The fewest places that stand for a point's reflected light, over the squared error.
constexpr double least_places = 0.0128;
constexpr std::size_t most_places = 4096, places_in_a_batch = 1 << 18;
// The most sites for one point, over the squared error: this many among all the points, within those bounds.
constexpr double sites_for_all = 4000, least_site_limit = 2, most_site_limit = 20;
constexpr std::size_t points_between_reports = 512;
// The solution's error is measured and taken out, so it can be this many times the error asked of the points.
constexpr double solution_error_factor = 10;
constexpr std::size_t typical_points = 64;
constexpr int typical_side = 4;
constexpr double typical_noise = 0.1;

/// The lower quartile of the receivers' illuminances, roughly.
double typical_illuminance(const Meter& meter, std::span<const Receiver> receivers) {
  std::vector<float> values(std::min(receivers.size(), typical_points));
  parallel_for(values.size(), 1, [&](std::size_t k) {
    Random random(k, 95);
    const Receiver& receiver =
        receivers[std::size_t((double(k) + random.next()) * double(receivers.size()) / double(values.size()))];
    const float gathered = luminance(EvenGather(meter, receiver, typical_side, 1, random).irradiance);
    values[k] = gathered + float(meter.direct(receiver, typical_noise, gathered, random).value);
  });
  return quantile(values, 0.25F, 0);
}

Demand demand_of(const Meter& meter, std::span<const Receiver> receivers, double error) {
  const auto least = std::size_t(least_places / (error * error)) + packet_size;
  return {error, typical_illuminance(meter, receivers),
          std::min(most_places, std::max(least, places_in_a_batch / (receivers.size() + 1)))};
}

double site_limit(double error, std::size_t points) {
  return std::clamp(sites_for_all / double(points), least_site_limit, most_site_limit) / (error * error);
}

/// Measures in rounds from coarse to fine, so that later points can borrow from earlier ones.
class Readings {
 public:
  Readings(const Meter& meter, std::span<const Receiver> receivers, const MeterSettings& settings)
      : all(receivers.size()),
        meter_(meter),
        receivers_(receivers),
        settings_(settings),
        demand_(demand_of(meter, receivers, settings.error)) {
    for (const std::vector<Index>& round : coarse_to_fine(receivers)) {
      const std::vector<Index> points = borrow(round);
      const std::size_t batches = (points.size() * demand_.places + places_in_a_batch - 1) / places_in_a_batch;
      for (std::size_t batch = 0; batch < batches; ++batch) {
        const std::size_t first = points.size() * batch / batches;
        gather(std::span(points).subspan(first, points.size() * (batch + 1) / batches - first));
      }
    }
  }

  std::vector<Reading> all;

 private:
  void report() const { report_progress(settings_.progress, {"measuring", double(done_) / double(all.size())}); }

  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
    for (std::size_t first = 0; first < count; first += points_between_reports) {
      report();
      parallel_for(std::min(points_between_reports, count - first), 1, [&](std::size_t k) { body(first + k); });
    }
  }

  void record(Index point, const Integral& light) {
    all[point] = {std::max(light.value, 0.), margin_noises * std::sqrt(light.variance)};
    ++done_;
  }

  /// Records the points whose light the anchors give as surely as a gather would, and returns the others.
  std::vector<Index> borrow(std::vector<Index> points) {
    const Anchors anchors(anchors_);
    for_each(points.size(), [&](std::size_t k) {
      const Receiver& receiver = receivers_[points[k]];
      Random random(points[k], 96);
      std::optional<Integral> light = anchors.fit(meter_.tracer, receiver, random);
      if (!light) return;
      *light += meter_.direct(receiver, demand_.direct_noise(), light->value, random);
      if (light->variance <= demand_.variance_at(light->value)) record(std::exchange(points[k], no_index), *light);
    });
    std::erase(points, no_index);
    return points;
  }

  void gather(std::span<const Index> points) {
    std::vector<std::optional<PointGather>> gathers(points.size());
    std::vector<Viewer> viewers(points.size());
    for_each(points.size(), [&](std::size_t k) {
      viewers[k] = gathers[k].emplace(meter_, receivers_[points[k]], demand_, points[k]).look();
    });
    const std::vector<Integral> corrections = measure_corrections(
        meter_, viewers, sites_, site_limit(demand_.error, all.size()), all.size() - done_, [&] { report(); });
    for_each(points.size(), [&](std::size_t k) { record(points[k], gathers[k]->finish(viewers[k], corrections[k])); });
    for (const auto& finished : gathers)
      if (finished->anchor) anchors_.push_back(*finished->anchor);
  }

  const Meter& meter_;
  std::span<const Receiver> receivers_;
  const MeterSettings& settings_;
  Demand demand_;
  SiteRecords sites_;
  std::vector<Anchor> anchors_;
  std::atomic<std::size_t> done_ = 0;
};

std::vector<Reading> measure_from(const Solution& solution, std::span<const Sensor> sensors,
                                  const MeterSettings& settings) {
  Meter meter(*solution.scene, solution.mesh);
  std::vector<Receiver> receivers(sensors.size());
  parallel_for(sensors.size(), 64, [&](std::size_t k) {
    receivers[k] = place_receiver(meter.tracer, meter.bounds, sensors[k].position, sensors[k].normal);
  });
  if (!solution.mesh.light.empty()) meter.scout_from(receivers);
  return std::move(Readings(meter, receivers, settings).all);
}

bool reflects(const Scene& scene) {
  return std::ranges::any_of(scene.polygons, [&](const Polygon& polygon) {
    const Material& material = scene.materials[polygon.material];
    return max_component(material.reflectance) > 0 && !material.is_glass();
  });
}

Solution solve_for_measuring(const std::shared_ptr<const Scene>& scene, const MeterSettings& settings) {
  if (!reflects(*scene)) return {scene};
  // A point may be where no camera can go, and without cameras a solve lights everything.
  const auto everywhere = std::make_shared<Scene>(*scene);
  everywhere->cameras.clear();
  const SolveSettings coarse{
      .error = std::clamp(solution_error_factor * settings.error, 0.02, 0.1),
      .progress = [&](const Progress& now) { return report_progress(settings.progress, now), true; }};
  return solve(everywhere, coarse);
}

}  // namespace

std::vector<Reading> measure_illuminance(const std::shared_ptr<const Scene>& scene, const Solution* solution,
                                         std::span<const Sensor> sensors, const MeterSettings& settings) {
  if (sensors.empty()) return {};
  if (solution != nullptr) return measure_from(*solution, sensors, settings);
  return measure_from(solve_for_measuring(scene, settings), sensors, settings);
}

}  // namespace lambent
