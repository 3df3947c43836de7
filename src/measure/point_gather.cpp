#include "measure/point_gather.h"

#include "light/path_tracer.h"
#include "measure/correction.h"
#include "measure/placement.h"

namespace lambent {
namespace {

// Of a reading's standard error.
constexpr double direct_share = 0.45;
// A point with less than this share of the typical light is measured as finely as one with that other share.
constexpr double dark_share = 0.005, share_in_the_dark = 0.1;
constexpr float paths_in_the_dark = 0.1F;
// An even pilot has at least this many rays, and at most that many, over the error.
constexpr double least_pilot = 10, most_pilot = 1000;
// The most rays for one gather, over the squared error.
constexpr double most_gather_rays = 400;
// A reading has failed if it has this many times the variance allowed.
constexpr double failed_variance = 4;
// Paths that must find no light for a point to count as sealed in: where it seems to be inside a solid, and elsewhere
// for each ray that a look in the dark would take.
constexpr double paths_in_a_solid = 256, paths_for_a_ray = 3;

}  // namespace

bool Demand::is_dark(double illuminance) const { return illuminance < dark_share * typical; }

double Demand::scale_at(double illuminance) const {
  return is_dark(illuminance) ? share_in_the_dark * typical : illuminance;
}

double Demand::variance_at(double illuminance) const {
  return std::pow(error / margin_noises * scale_at(illuminance), 2) + 1e-60;
}

double Demand::direct_noise() const { return direct_share * error / margin_noises; }

/// So many that a bright opening which fits between them is too small to matter.
double PointGather::rays_to_look(double illuminance) const {
  return std::min(meter_.brightest / (demand_.scale_at(illuminance) + 1e-30), most_pilot) / demand_.error;
}

void PointGather::take_pilot(double rays) {
  cubature_.emplace(meter_.luminances(receiver_, mode_, random_), rays, random_);
}

/// Whether no path finds any light, whatever the solution holds. Elsewhere one of the first few does.
bool PointGather::is_sealed(double paths) {
  const std::uint64_t shift = random_.bits();
  for (Index path = 0; path < paths; ++path)
    if (trace_irradiance(meter_.sources, receiver_, even_point(path, shift), random_) != Rgb(0)) return false;
  return true;
}

Viewer PointGather::look() {
  Viewer viewer{receiver_};
  if (!seems_buried(meter_.tracer, meter_.bounds, receiver_) || !is_sealed(paths_in_a_solid)) {
    mode_.records = true;
    take_pilot(std::max(least_pilot / demand_.error, 2. * double(demand_.places)));
    viewer.sights = Sights(mode_.sightings, cubature_->pilot_samples(), demand_.places, random_);
    mode_ = {.nearest = mode_.nearest};
    // A hot spot's share of the light must be well known, since the stored light is least exact there.
    if (const auto& spots = meter_.sources.hot_spots; !spots.empty()) {
      const auto side = int(std::sqrt(cubature_->pilot_samples() / packet_size));
      viewer.sights = EvenGather(meter_, receiver_, side, demand_.places, random_, spots).sights;
    }
    if (!viewer.sights.places.empty() && is_sealed(std::max(paths_in_a_solid, paths_for_a_ray * rays_to_look(0)))) {
      viewer.sights = {};
      cubature_.reset();
    }
  }
  direct_ = meter_.direct(receiver_, demand_.direct_noise(), roughly(), random_);
  if (!cubature_) return viewer;

  if (demand_.is_dark(roughly())) mode_.path_share = paths_in_the_dark;
  while (rays_to_look(roughly()) > 2 * double(cubature_->pilot_samples()))
    take_pilot(std::min(rays_to_look(roughly()), 16 * double(cubature_->pilot_samples())));
  const double allowed = demand_.variance_at(roughly());
  viewer.variance = std::max(allowed - direct_.variance, allowed / 2);
  viewer.gather_rays = cubature_->samples_for(viewer.variance);
  // Steps of four, the first at a sixth of the typical light.
  viewer.gloom = Index(std::clamp(std::log2(demand_.typical / (1.5 * roughly() + 1e-30) + 1e-30) / 2, 0., 7.));
  return viewer;
}

Integral PointGather::finish(const Viewer& viewer, const Integral& correction) {
  const double allowed = demand_.variance_at(roughly()), error = demand_.error;
  if (!cubature_ || cubature_->pilot() == 0) return direct_;
  // Beside a correction that has failed, a fine gather would be wasted.
  const double variance =
      std::max(viewer.variance - correction.variance, (1 / most_correction_share - 1) * correction.variance);
  Integral light = cubature_->integrate(variance, most_gather_rays / (error * error));
  cubature_.reset();
  if (light.value > 0 && !demand_.is_dark(light.value)) anchor = {receiver_, light, correction, mode_.nearest};
  light += correction;
  light += direct_;
  if (light.variance <= failed_variance * allowed) return light;

  // Where the stored light is so wrong that correcting it has failed, plain paths can do better.
  const SampledIrradiance traced =
      trace_irradiance(meter_.sources, receiver_, int(1 / error), luminance_weights, random_.bits());
  const bool is_better = traced.variance > 0 && traced.variance < light.variance;
  return is_better ? Integral{luminance(traced.mean), traced.variance} : light;
}

}  // namespace lambent
