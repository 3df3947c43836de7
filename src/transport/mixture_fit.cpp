#include "transport/mixture_fit.h"

#include <glm/matrix.hpp>

#include "transport/tuning.h"

namespace lambent {
namespace {

/// A sample that stands for several.
struct Draw : GuideSample {
  float weight;

  Receiver receiver() const { return {origin, normal}; }
  float cosine_density() const { return std::max(dot(direction, normal), 1e-4F) / pi; }
  /// Over a density, this is its part in the second moment of rays that are drawn with that density.
  float moment() const { return weight * light * density; }
};

/// Systematic resampling by light. The brightest keep their own weight.
std::vector<Draw> resample(std::span<const GuideSample> samples, Random& random) {
  double total = 0;
  for (const GuideSample& sample : samples) total += sample.light;
  std::vector<Draw> draws;
  if (!(total > 0)) return draws;
  const double step = total / tuned::fit_draws;
  double ahead = step * random.next();
  for (const GuideSample& sample : samples) {
    if (sample.light < step && (ahead -= sample.light) >= 0) continue;
    if (sample.light < step) ahead += step;
    draws.push_back({sample, float(std::max<double>(sample.light, step) / total)});
    draws.back().light = float(sample.light / total);
  }
  return draws;
}

float density_at(const Mixture& mixture, const Draw& draw) {
  const float weight = Directions(mixture, draw.receiver(), 1, tuned::most_guided_in_a_walk).weight(draw.direction);
  return draw.cosine_density() / (weight > 0 ? weight : 1);
}

double second_moment(const Mixture& mixture, std::span<const Draw> draws) {
  double total = 0;
  for (const Draw& draw : draws) total += draw.moment() / density_at(mixture, draw);
  return total;
}

glm::mat3 outer(Vec3 v) { return outerProduct(v, v); }

/// One step of expectation maximisation. A ray shows only that its light lies somewhere along it, so its depth is a
/// hidden variable: rays from different origins cross at an opening, and the lobe shrinks onto it.
void refine(std::vector<Lobe>& lobes, std::span<const Draw> draws) {
  struct Sums {
    glm::mat3 precision;
    float weight = 0, squares = 0, share = 0, range_squared = 0;
    Vec3 offset{0};
    glm::mat3 moments{0};
  };
  const Mixture mixture(lobes);
  std::array<Sums, Mixture::width> sums;
  for (std::size_t k = 0; k < lobes.size(); ++k) sums[k].precision = inverse(glm::dmat3(lobes[k].covariance));
  for (const Draw& draw : draws) {
    const Directions directions(mixture, draw.receiver(), 1, 1);
    const Mixture::Lanes densities = directions.lobe_densities(draw.direction);
    float total = directions.cosine_share * draw.cosine_density();
    for (const float density : densities) total += density;
    for (std::size_t k = 0; k < lobes.size(); ++k) {
      Sums& of = sums[k];
      of.share += draw.weight * directions.shares[k];
      if (!(densities[k] > 0.02F * total)) continue;
      const float weight = draw.weight * densities[k] / total;
      const Vec3 pull = of.precision * draw.direction, to_centre = lobes[k].centre - draw.origin;
      const float depth_variance = 1 / std::max(dot(pull, draw.direction), 1e-30F);
      const float nearest = dot(pull, to_centre) * depth_variance, depth = std::clamp(nearest, 0.F, draw.distance);
      const Vec3 offset = depth * draw.direction - to_centre;
      const float doubt =
          depth_variance * tuned::depth_doubt * depth_variance / (depth_variance + square(nearest - depth));
      of.weight += weight;
      of.squares += square(weight);
      of.range_squared += weight * length_squared(to_centre);
      of.offset += weight * offset;
      of.moments += weight * (outer(offset) + doubt * outer(draw.direction));
    }
  }
  for (std::size_t k = 0; k < lobes.size(); ++k) {
    const Sums& of = sums[k];
    Lobe& lobe = lobes[k];
    if (!(of.weight > tuned::least_lobe && of.range_squared > 0)) {
      lobe.radiance = 0;
      continue;
    }
    // A lobe that rests on a few rays keeps much of its shape, or it would shrink onto their luck.
    const float count = square(of.weight) / of.squares, trust = std::max(count - 2, 0.F) / (count + tuned::fit_prior);
    const Vec3 shift = of.offset / of.weight;
    const glm::mat3 fitted = of.moments / of.weight - outer(shift);
    const float thinnest = 1e-5F * (fitted[0][0] + fitted[1][1] + fitted[2][2]) + 1e-8F * of.range_squared / of.weight;
    lobe = {lobe.centre + trust * shift, trust * fitted + (1 - trust) * lobe.covariance + glm::mat3(thinnest),
            std::min(lobe.radiance * std::min(of.weight / of.share, 1e3F), 1e12F)};
  }
  std::erase_if(lobes, [](const Lobe& lobe) { return !(lobe.radiance > 0); });
}

/// Tries lobes at several depths along one of the worst served rays, and returns the best if it is worth having.
std::optional<Lobe> propose(std::span<const Lobe> lobes, std::span<const Draw> draws, Random& random) {
  constexpr float trial_share = 0.15F;
  const Mixture mixture(lobes);
  std::vector<float> densities;
  float total = 0, farthest = 0;
  for (const Draw& draw : draws) {
    total += draw.moment() / densities.emplace_back(density_at(mixture, draw));
    if (draw.distance < infinity) farthest = std::max(farthest, draw.distance);
    farthest = std::max(farthest, distance(draw.origin, draws[0].origin));
  }
  std::size_t chosen = 0;
  for (float left = random.next() * total; chosen + 1 < draws.size(); ++chosen)
    if ((left -= draws[chosen].moment() / densities[chosen]) < 0) break;
  const Draw& seed = draws[chosen];
  const float end = seed.distance < infinity ? seed.distance : (farthest > 0 ? 1.5F * farthest : 1);

  std::optional<Lobe> best;
  float best_gain = tuned::least_gain * total;
  for (const float sine : {0.2F, 0.04F}) {
    // Each lobe is drawn out along the ray to meet the next.
    std::array<Lobe, Mixture::width> trials;
    for (int k = 0; k < Mixture::width; ++k) {
      const float depth = end * std::pow(0.6F, float(k));
      trials[k] = {seed.origin + depth * seed.direction,
                   glm::mat3(square(sine * depth / 2)) + square(0.15F * depth) * outer(seed.direction), 1};
    }
    const Mixture all(trials);
    Mixture::Lanes gains{}, shares{};
    for (std::size_t d = 0; d < draws.size(); ++d) {
      Directions directions(all, draws[d].receiver(), 1e-3F, 1);
      for (int k = 0; k < Mixture::width; ++k) shares[k] += draws[d].weight * directions.shares[k] * 1e3F;
      directions.shares.fill(trial_share);
      const Mixture::Lanes added = directions.lobe_densities(draws[d].direction);
      // The seed is met by every trial, and says little for any.
      const float moment = draws[d].moment() * (d == chosen ? tuned::seed_credit : 1);
      for (int k = 0; k < Mixture::width; ++k) gains[k] += moment * (1 / densities[d] - 1 / (densities[d] + added[k]));
    }
    for (int k = 0; k < Mixture::width; ++k) {
      if (!(gains[k] > best_gain && shares[k] > 0)) continue;
      float others = 1;
      for (const float share : Directions(mixture, seed.receiver(), 1, 1).shares) others -= share;
      best_gain = gains[k];
      best = Lobe{trials[k].centre, trials[k].covariance, trial_share / (shares[k] * std::max(others, 1e-3F))};
    }
  }
  return best;
}

}  // namespace

std::pair<double, double> improve_mixture(Mixture& mixture, std::span<const GuideSample> samples, bool fit,
                                          std::uint64_t seed) {
  Random random(seed, 17);
  const std::vector<Draw> draws = resample(samples, random);
  // With no light at all, the place keeps what its parent knew.
  if (draws.empty()) return {};
  double total = 0;
  for (const GuideSample& sample : samples) total += sample.light;
  const double plain = second_moment({}, draws), drawn = second_moment(mixture, draws);
  double moment = drawn;
  const auto drop_if_useless = [&] {
    if (moment < tuned::useful_share * plain) return;
    mixture = {};
    moment = plain;
  };
  drop_if_useless();
  if (fit) {
    std::vector<Lobe> lobes(mixture.lobes().begin(), mixture.lobes().end());
    for (int round = 0, failures = 0; round < tuned::fit_rounds; ++round) {
      if (lobes.size() < Mixture::width && failures < 3 && round % 2 == 0 && round + 4 < tuned::fit_rounds) {
        const std::optional<Lobe> lobe = propose(lobes, draws, random);
        if (lobe) lobes.push_back(*lobe);
        failures += int(!lobe);
      }
      if (!lobes.empty()) refine(lobes, draws);
    }
    if (const double fitted = second_moment(Mixture(lobes), draws); fitted < tuned::worst_refit * moment)
      std::tie(mixture, moment) = std::pair(Mixture(lobes), fitted);
    drop_if_useless();
  }
  return {total * total * drawn, total * total * moment};
}

}  // namespace lambent
