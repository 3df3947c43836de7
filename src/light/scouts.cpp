#include "light/scouts.h"

#include <numeric>

#include "core/parallel.h"
#include "core/quantile.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

constexpr std::size_t post_count = 256, scouts_at_a_post = 128, scout_count = post_count * scouts_at_a_post;
constexpr float usual_quantile = 0.8F;
// Only the brightest rays are searched for a focus: at most so many, of at least so many times the mean.
constexpr std::size_t most_bright = 1024;
constexpr float bright_factor = 3;
// A focus is a cube of one of these shares of the room's size, within so many rooms of the ray's start.
constexpr std::array<float, 4> focus_sizes{0.4F, 0.2F, 0.1F, 0.05F};
constexpr float farthest_rooms = 2.5F;
constexpr float radius_per_size = 0.8F;
// A focus must remove this share of the bright rays' variance, and not rest on a few rays' luck.
constexpr float least_benefit = 0.015F;
constexpr std::size_t fewest_rays = 4;
constexpr std::size_t most_foci = 16;
// Aimed rays cost more than plain ones and are less evenly spread, so they must divide the variance by this.
constexpr float least_gain = 1.7F;

struct Scout {
  Receiver from;
  Vec3 direction;
  float length;
  float weight;  // Its density's, against a plain ray's.
  float light;   // The sky's, or direct light after one reflection.
  float noise;   // Of `light`, which comes from two estimates: half their difference.
};

std::vector<Scout> send_scouts(const Sources& sources, const WalkStart& start) {
  const Tracer& tracer = sources.tracer;
  std::vector<Scout> scouts(scout_count);
  parallel_for(scouts.size(), 256, [&](std::size_t k) {
    Random random(k, 16);
    const std::size_t post = k / scouts_at_a_post;
    const Receiver from = receiver_at(tracer, start(post, post_count));
    const auto [ray, weight] =
        Guide(sources.hot_spots, from).bounce(random.next(), even_point(Index(k), mix_bits(post)));
    const Hit hit = tracer.intersect(ray);
    Vec2 light(pi * sum(tracer.scene.sky.gathered_radiance(ray.direction)));
    if (hit) {
      const Receiver to = receiver_at(tracer, hit);
      const Rgb reflectance = reflectance_at(tracer.scene, polygon_at(tracer, hit), to.origin);
      for (const int turn : {0, 1}) light[turn] = dot(reflectance, sources.estimate(to, random));
    }
    scouts[k] = {from, ray.direction, hit.distance, weight, (light.x + light.y) / 2, (light.x - light.y) / 2};
  });
  return scouts;
}

float mean_light(std::span<const Scout> scouts) {
  double total = 0;
  for (const Scout& scout : scouts) total += scout.weight * scout.light;
  return float(total / double(scouts.size()));
}

/// Errors are relative, so a place that is much brighter than most, such as a window's frame, is dimmed to match.
void dim_bright_posts(std::span<Scout> scouts) {
  const auto post = [&](std::size_t k) { return scouts.subspan(k * scouts_at_a_post, scouts_at_a_post); };
  std::vector<float> means;
  for (std::size_t k = 0; k < post_count; ++k) means.push_back(mean_light(post(k)));
  const float usual = quantile(means, usual_quantile, 0);
  for (std::size_t k = 0; k < post_count; ++k) {
    const float scale = means[k] > usual && usual > 0 ? usual / means[k] : 1;
    for (Scout& scout : post(k))
      std::tie(scout.light, scout.noise) = std::pair(scale * scout.light, scale * scout.noise);
  }
}

/// The variance, over the mean squared, of a quantity with this mean and these squares if rays were aimed at the spots.
template <class Square>
float variation(std::span<const Scout> scouts, std::span<const HotSpot> spots, float mean, const Square& square_at) {
  const auto squares = parallel_collect<float>(scouts.size(), 1024, [&](std::size_t k, auto& found) {
    const Scout& scout = scouts[k];
    found.push_back(scout.weight * Guide(spots, scout.from).bounce_weight(scout.direction) * square_at(scout));
  });
  return std::max(float(std::accumulate(squares.begin(), squares.end(), 0.) / double(scouts.size()) / mean / mean) - 1,
                  0.F);
}

/// A bright ray's passage through a cube.
struct Crossing {
  std::array<float, 4> cube;  // Its centre and size.
  Index ray;
  float plain_share;  // Of the plain rays from that ray's start that would meet the cube's sphere.
};

std::vector<Crossing> find_crossings(std::span<const Scout> bright, float room_size) {
  auto crossings = parallel_collect<Crossing>(bright.size(), 64, [&](Index k, auto& found) {
    const Scout& scout = bright[k];
    const float end = std::min(scout.length, farthest_rooms * room_size);
    for (const float share : focus_sizes) {
      const float size = share * room_size;
      for (int step = 0; float(step) * size < end; ++step) {
        const Vec3 place = scout.from.origin + (end - float(step) * size) * scout.direction;
        const Vec3 centre = (floor(place / size + 0.37F) + 0.13F) * size;
        const float sine = radius_per_size * size / distance(centre, scout.from.origin);
        if (sine < Guide::widest_sine)
          found.push_back(
              {{centre.x, centre.y, centre.z, size}, k, dot(scout.direction, scout.from.normal) * square(sine)});
      }
    }
  });
  std::ranges::stable_sort(crossings, std::less(), &Crossing::cube);
  return crossings;
}

/// The places that bright rays crowd through, most useful first (after Rath et al., "Focal Path Guiding", 2023).
std::vector<HotSpot> find_foci(std::vector<Scout> bright, float mean, float room_size) {
  std::erase_if(bright, [&](const Scout& scout) {
    return scout.weight == 0 || scout.light - std::abs(scout.noise) < bright_factor * mean;
  });
  std::ranges::stable_sort(bright, std::greater(), &Scout::light);
  const std::size_t stride = bright.size() / most_bright + 1;
  for (std::size_t k = 0; k < bright.size() / stride; ++k) bright[k] = bright[k * stride];
  bright.resize(bright.size() / stride);

  const std::vector<Crossing> crossings = find_crossings(bright, room_size);
  std::vector<std::span<const Crossing>> cubes;
  for (auto first = crossings.begin(); first != crossings.end();) {
    const auto last =
        std::find_if(first, crossings.end(), [&](const Crossing& next) { return next.cube != first->cube; });
    if (std::size_t(last - first) >= fewest_rays) cubes.emplace_back(first, last);
    first = last;
  }
  std::vector<float> variances;
  variances.reserve(bright.size());
  for (const Scout& scout : bright)
    variances.push_back(scout.weight * (square(scout.light / mean) - square(scout.noise / mean)));
  const float total = std::accumulate(variances.begin(), variances.end(), 0.F);
  // Calls `visit(ray, share)` with the share of each ray's variance that aiming at the cube would remove.
  const auto for_each_saving = [&](std::span<const Crossing> cube, const auto& visit) {
    float rate = 0;
    for (const Crossing& crossing : cube) rate += Guide::usual_rate * variances[crossing.ray] / total;
    for (const Crossing& crossing : cube) visit(crossing.ray, rate / (rate + crossing.plain_share));
  };
  const auto benefit = [&](std::span<const Crossing> cube) {
    float saved = 0;
    for_each_saving(cube, [&](Index ray, float share) { saved += share * variances[ray]; });
    return saved;
  };

  std::vector<HotSpot> foci;
  while (foci.size() < most_foci && !cubes.empty()) {
    std::vector<float> benefits(cubes.size());
    std::ranges::transform(cubes, benefits.begin(), benefit);
    const auto best = std::ranges::max_element(benefits);
    if (!(*best > least_benefit * total)) break;
    const auto cube = cubes.begin() + (best - benefits.begin());
    const auto [x, y, z, size] = cube->front().cube;
    HotSpot& focus = foci.emplace_back(HotSpot{{x, y, z}, radius_per_size * size, 0});
    for_each_saving(*cube, [&](Index ray, float share) {
      const Scout& scout = bright[ray];
      focus.power += scout.weight * scout.light * length_squared(focus.centre - scout.from.origin) * float(4 * stride) /
                     scout_count;
      variances[ray] *= 1 - share;
    });
    cubes.erase(cube);
  }
  return foci;
}

}  // namespace

float scout_hot_spots(Sources& sources, const WalkStart& start, float room_size) {
  std::vector<Scout> scouts = send_scouts(sources, start);
  dim_bright_posts(scouts);
  const float mean = mean_light(scouts);
  if (!(mean > 0)) return 0;
  // A cell has no shadow rays' noise, and later bounces bring about as much light again, evenly.
  const auto in_a_gather = [&](std::span<const HotSpot> spots) {
    return variation(scouts, spots, 2,
                     [&](const Scout& scout) { return square(scout.light / mean + 1) - square(scout.noise / mean); });
  };
  std::vector<HotSpot> with_foci = sources.hot_spots;
  std::ranges::copy(find_foci(scouts, mean, room_size), std::back_inserter(with_foci));
  const float for_lamps = in_a_gather(sources.hot_spots), for_all = in_a_gather(with_foci);
  if (for_all < for_lamps) sources.hot_spots = std::move(with_foci);
  if (in_a_gather({}) < least_gain * std::min(for_lamps, for_all)) sources.hot_spots.clear();
  return variation(scouts, sources.hot_spots, 1,
                   [&](const Scout& scout) { return square(scout.light / mean) + square(scout.noise / mean); });
}

}  // namespace lambent
