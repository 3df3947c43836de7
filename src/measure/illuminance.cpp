#include "measure/illuminance.h"

#include <utility>

#include "core/parallel.h"
#include "core/quantile.h"
#include "light/path_tracer.h"
#include "measure/anchors.h"
#include "measure/correction.h"
#include "measure/placement.h"
#include "measure/progress.h"
#include "mesh/triangulate.h"
#include "refine/settled.h"
#include "refine/solve.h"

namespace lambent {
namespace {

constexpr double margin_noises = 3;
// The gather's share of the variance allowed; the correction gets the rest. Gathers cost more with more points and
// the correction does not, so the share rises, and is a half at this many.
constexpr double least_gather_share = 0.2, most_gather_share = 0.6, points_at_equal_shares = 3000;
// Of the gather's standard error.
constexpr double direct_share = 0.6;
// An even pilot has at least this many rays, and at most that many, over the error.
constexpr double least_pilot = 10, most_pilot = 1000;
// The most rays for one gather, over the squared error.
constexpr double most_gather_rays = 400;
// A correction has failed if it has this many times the variance allowed.
constexpr double failed_variance = 4;
// The fewest places that stand for a point's reflected light, over the squared error.
constexpr double least_places = 0.0064;
constexpr std::size_t most_places = 4096, places_in_a_batch = 1 << 20;
constexpr std::size_t points_between_reports = 128;
// The solution's error is measured and taken out, so it can be this many times the error asked of the points.
constexpr double solution_error_factor = 10;

// A point with less than this share of the others' light is shut in somewhere, and no number of rays would give its
// few stray paths a relative margin. It is measured as finely as a point with that other share.
constexpr double dark_share = 0.005, share_in_the_dark = 0.1;
constexpr float paths_in_the_dark = 0.1F;
constexpr std::size_t typical_points = 64;
constexpr double typical_rays = 256, typical_noise = 0.1;

/// The lower quartile of the sensors' illuminances, roughly.
double typical_illuminance(const Meter& meter, std::span<const Sensor> sensors) {
  std::vector<float> values(std::min(sensors.size(), typical_points));
  parallel_for(values.size(), 1, [&](std::size_t k) {
    Random random(k, 95);
    const auto [position, normal] =
        sensors[std::size_t((double(k) + random.next()) * double(sensors.size()) / double(values.size()))];
    const Receiver receiver = place_receiver(meter.tracer, meter.bounds, position, normal);
    GatherMode mode;
    const float gathered =
        luminance(Cubature(meter.hemisphere(receiver, random, mode), typical_rays, random).pilot().value);
    values[k] = gathered + luminance(meter.direct(receiver, typical_noise, gathered, random).value);
  });
  return quantile(values, 0.25F, 0);
}

double scale_of_error(double illuminance, double typical) {
  return illuminance < dark_share * typical ? share_in_the_dark * typical : illuminance;
}

/// What is asked of every gather.
struct Demand {
  double error, typical;
  double share;  // Of the variance.
  std::size_t places;

  double noise() const { return std::sqrt(share) * error / margin_noises; }
  /// Of a whole reading.
  double variance_at(double illuminance) const {
    return std::pow(error / margin_noises * scale_of_error(illuminance, typical), 2);
  }
};

struct Gathered {
  Integral direct, indirect;
  std::optional<Fit> fit;  // Where the indirect light came from, if not from a gather of its own.

  double illuminance() const { return luminance(direct.value + indirect.value); }
  double variance() const { return direct.variance + indirect.variance; }
};

/// Nothing, unless the anchors give the point's light as surely as a gather would.
std::optional<Gathered> borrow(const Meter& meter, const Anchors& anchors, const Receiver& receiver,
                               const Demand& demand, Random random) {
  const std::optional<Fit> fit = anchors.fit(meter.tracer, receiver, random);
  if (!fit) return std::nullopt;
  const Gathered result{meter.direct(receiver, direct_share * demand.noise(), fit->gathered, random),
                        {Rgb(float(fit->gathered)), fit->variance},
                        fit};
  if (result.variance() <= demand.share * demand.variance_at(result.illuminance())) return result;
  return std::nullopt;
}

/// Whether no path finds any light, whatever the solution holds. Elsewhere one of the first few does.
bool is_sealed(const Meter& meter, const Receiver& receiver, double error, Random& random) {
  const std::uint64_t shift = random.bits();
  for (Index path = 0; path < Index(most_pilot / error); ++path)
    if (trace_irradiance(meter.sources, receiver, even_point(path, shift), random) != Rgb(0)) return false;
  return true;
}

Gathered gather(const Meter& meter, const Receiver& receiver, const Demand& demand, Sights& sights, Random random) {
  const double error = demand.error;
  GatherMode mode{.records = true};
  const Cubature::Integrand hemisphere = meter.hemisphere(receiver, random, mode);
  std::size_t rays = 0;
  const auto counted = [&](const Packet<Vec2>& u) { return rays += packet_size, hemisphere(u); };
  std::optional<Cubature> cubature(std::in_place, counted, std::max(least_pilot / error, 2. * double(demand.places)),
                                   random);
  if (!mode.sightings.empty() && cubature->pilot().value != Rgb(0) && is_sealed(meter, receiver, error, random))
    return {};
  sights = Sights(mode.sightings, rays, demand.places, random);
  mode.records = false;

  const double noise = demand.noise();
  const Integral direct = meter.direct(receiver, direct_share * noise, luminance(cubature->pilot().value), random);
  const auto total = [&] { return scale_of_error(luminance(cubature->pilot().value + direct.value), demand.typical); };
  if (luminance(cubature->pilot().value + direct.value) < dark_share * demand.typical)
    mode.path_share = paths_in_the_dark;
  // A bright opening that fits between the pilot's rays must be too small to matter.
  const auto needed = [&] { return std::min(meter.brightest / (total() + 1e-30), most_pilot) / error; };
  while (needed() > 2 * double(rays))
    cubature.emplace(counted, std::min(needed(), 16. * double(std::exchange(rays, 0))), random);

  if (cubature->pilot().value == Rgb(0)) return {direct};
  const double variance = std::pow(noise * total(), 2) + 1e-60;
  const Integral indirect =
      cubature->integrate(std::max(variance - direct.variance, variance / 2), most_gather_rays / (error * error));
  return {direct, indirect};
}

/// Gathers in rounds from coarse to fine, so that later points can borrow from earlier ones.
std::vector<Gathered> gather_all(const Meter& meter, std::span<const Receiver> receivers, const Demand& demand,
                                 std::span<Sights> sights, const std::function<void(std::size_t)>& report) {
  std::vector<Gathered> gathered(receivers.size());
  std::vector<Anchor> so_far;
  std::size_t done = 0;
  for (const std::vector<Index>& round : coarse_to_fine(receivers)) {
    const Anchors anchors(so_far);
    for (std::size_t first = 0; first < round.size(); first += points_between_reports) {
      report(done + first);
      parallel_for(std::min(points_between_reports, round.size() - first), 1, [&](std::size_t k) {
        const Index point = round[first + k];
        const auto borrowed = borrow(meter, anchors, receivers[point], demand, Random(point, 96));
        gathered[point] =
            borrowed ? *borrowed : gather(meter, receivers[point], demand, sights[point], Random(point, 91));
      });
    }
    done += round.size();
    for (const Index point : round)
      if (const Integral& light = gathered[point].indirect;
          !gathered[point].fit && luminance(light.value) > dark_share * demand.typical)
        so_far.push_back({point, receivers[point], luminance(light.value), light.variance});
  }
  return gathered;
}

/// A point that borrowed its light takes its correction from the same anchors, and its variance from the nearest.
std::vector<Correction> correct_all(const Meter& meter, std::span<const Gathered> gathered,
                                    std::span<const Sights> sights, const Demand& demand,
                                    const std::function<void()>& between_rounds) {
  const auto ratio = [&](std::size_t point, std::size_t anchor) {
    return point == anchor
               ? 1
               : double(luminance(gathered[point].indirect.value)) / luminance(gathered[anchor].indirect.value);
  };
  const auto lender = [&](std::size_t point) -> std::size_t {
    return gathered[point].fit ? gathered[point].fit->terms[0].point : point;
  };
  std::vector<double> variances(gathered.size(), infinity);
  for (std::size_t k = 0; k < gathered.size(); ++k) {
    const double allowed = demand.variance_at(gathered[k].illuminance());
    const double left = std::max(allowed - gathered[k].variance(), allowed * (1 - demand.share));
    variances[lender(k)] = std::min(variances[lender(k)], left / std::pow(ratio(k, lender(k)), 2));
  }
  std::vector<Correction> corrections = measure_corrections(meter, sights, variances, demand.error, between_rounds);
  for (std::size_t k = 0; k < gathered.size(); ++k) {
    const std::optional<Fit>& fit = gathered[k].fit;
    if (!fit) continue;
    for (const auto& [anchor, weight] : fit->terms)
      corrections[k].illuminance += weight * ratio(k, anchor) * corrections[anchor].illuminance;
    corrections[k].variance = std::pow(ratio(k, lender(k)), 2) * corrections[lender(k)].variance;
  }
  return corrections;
}

/// Where the stored light is so wrong that correcting it has failed, plain paths can do better.
Reading reading_at(const Meter& meter, const Receiver& receiver, const Gathered& gathered, const Correction& correction,
                   const Demand& demand, std::uint64_t seed) {
  double illuminance = gathered.illuminance() + correction.illuminance,
         variance = gathered.variance() + correction.variance;
  if (correction.variance > failed_variance * demand.variance_at(gathered.illuminance())) {
    const SampledIrradiance traced =
        trace_irradiance(meter.sources, receiver, int(1 / demand.error), luminance_weights, seed);
    if (traced.variance > 0 && traced.variance < variance)
      std::tie(illuminance, variance) = std::pair(luminance(traced.mean), traced.variance);
  }
  return {std::max(illuminance, 0.), margin_noises * std::sqrt(variance)};
}

bool reflects(const Scene& scene) {
  return std::ranges::any_of(scene.polygons, [&](const Polygon& polygon) {
    const Material& material = scene.materials[polygon.material];
    return max_component(material.reflectance) > 0 && !material.is_glass();
  });
}

std::vector<Reading> measure_from(const Solution& solution, std::span<const Sensor> sensors,
                                  const MeterSettings& settings) {
  const Meter meter(*solution.scene, solution.mesh);
  const double error = settings.error, typical = typical_illuminance(meter, sensors);
  const std::size_t places = std::min(most_places, std::max(std::size_t(least_places / (error * error)) + 16,
                                                            places_in_a_batch / 2 / (sensors.size() + 1)));
  const double share = double(sensors.size()) / (double(sensors.size()) + points_at_equal_shares);
  const Demand demand{error, typical, std::clamp(share, least_gather_share, most_gather_share), places};
  const std::size_t batches = sensors.size() * places / places_in_a_batch + 1;
  std::vector<Reading> readings;
  for (std::size_t batch = 1; batch <= batches; ++batch) {
    const std::size_t first = readings.size(), count = sensors.size() * batch / batches - first;
    std::vector<Receiver> receivers(count);
    parallel_for(count, 64, [&](std::size_t k) {
      receivers[k] = place_receiver(meter.tracer, meter.bounds, sensors[first + k].position, sensors[first + k].normal);
    });
    std::vector<Sights> sights(count);
    const auto report = [&](std::size_t done) {
      report_progress(settings.progress, {"measuring", (double(first) + 0.8 * double(done)) / double(sensors.size())});
    };
    const std::vector<Gathered> gathered = gather_all(meter, receivers, demand, sights, report);
    const std::vector<Correction> corrections = correct_all(meter, gathered, sights, demand, [&] { report(count); });
    readings.resize(first + count);
    parallel_for(count, 1, [&](std::size_t k) {
      readings[first + k] = reading_at(meter, receivers[k], gathered[k], corrections[k], demand, hash_of(k, 98));
    });
  }
  return readings;
}

Solution solve_for_measuring(const std::shared_ptr<const Scene>& scene, const MeterSettings& settings) {
  if (!reflects(*scene)) {
    LitMesh mesh{triangulate(settled_mesh(*scene)).surface};
    mesh.visible_triangles = Index(mesh.surface.triangles.size());
    TriangleLight unlit{};
    for (auto& side : unlit.corners) side.fill(no_index);
    mesh.light.assign(mesh.visible_triangles, unlit);
    return {scene, std::move(mesh)};
  }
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
