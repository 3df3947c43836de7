#include <span>

#include "scene/daylight.h"
#include "scene/transform.h"

namespace lambent {
namespace {

constexpr std::size_t most_suns = 32;
constexpr double ceiling_over_mean = 8;  // Gathering rays average light up to this contrast with little noise.
constexpr double least_share = 0.002;    // Of the map's light: any less above the ceiling is left to the rays.
constexpr double blur_allowed = 1e-4;    // A cluster's share of the light, times its squared spread in radians.
constexpr double widest_radius = 0.7;

struct Spark {
  Vec3 direction;
  Rgb irradiance;
};

struct Cluster {
  std::span<Spark> sparks;
  Vec3d irradiance{0}, centre{0}, variance{0};
  double power = 0;

  explicit Cluster(std::span<Spark> members) : sparks(members) {
    for (const Spark& spark : sparks) {
      irradiance += spark.irradiance;
      power += luminance(spark.irradiance);
      centre += double(luminance(spark.irradiance)) * Vec3d(spark.direction);
    }
    centre /= power;
    for (const Spark& spark : sparks) {
      const Vec3d offset = Vec3d(spark.direction) - centre;
      variance += luminance(spark.irradiance) / power * offset * offset;
    }
  }
  double spread() const { return variance.x + variance.y + variance.z; }
  double blur() const { return power * spread(); }
};

/// Cuts the most blurred cluster in two across its widest axis, after Debevec's median cut (2005). Cutting at the
/// centroid instead parts two lamps of unequal power at the first try.
std::vector<Cluster> cut(std::span<Spark> sparks, double total) {
  std::vector<Cluster> clusters{Cluster(sparks)};
  while (clusters.size() < most_suns) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::blur);
    const int axis = longest_axis(worst.variance);
    const std::span<Spark> members = worst.sparks;
    const auto is_low = [&](const Spark& spark) { return spark.direction[axis] < worst.centre[axis]; };
    const std::size_t low = std::partition(members.begin(), members.end(), is_low) - members.begin();
    if (worst.blur() < blur_allowed * total || low == 0 || low == members.size()) break;
    worst = Cluster(members.first(low));
    clusters.emplace_back(members.subspan(low));
  }
  return clusters;
}

}  // namespace

std::vector<Sun> extract_suns(Sky& sky) {
  const auto latitude = [&](double row) { return turn_of(90 - 180 * row / sky.map_height); };
  const auto each_texel = [&](const auto& visit) {
    for (int y = 0; y < sky.map_height; ++y) {
      const double solid_angle = 2 * std::numbers::pi / sky.map_width * (latitude(y).y - latitude(y + 1).y);
      for (int x = 0; x < sky.map_width; ++x)
        visit(x, y, sky.radiance * sky.map[std::size_t(y) * sky.map_width + x], solid_angle);
    }
  };
  const auto light_below = [&](float ceiling) {
    double light = 0;
    each_texel([&](int, int, Rgb radiance, double angle) { light += std::min(luminance(radiance), ceiling) * angle; });
    return light;
  };
  const auto ceiling_for = [](double light) { return float(ceiling_over_mean * light / (4 * std::numbers::pi)); };
  // The second round leaves out the sun, which would otherwise set the mean.
  const double total = light_below(infinity);
  const float ceiling = ceiling_for(light_below(ceiling_for(total)));
  if (total - light_below(ceiling) <= least_share * total) return {};

  sky.map_ceiling = ceiling;
  std::vector<Spark> sparks;
  each_texel([&](int x, int y, Rgb radiance, double solid_angle) {
    const Rgb excess = radiance * float((1 - ceiling / luminance(radiance)) * solid_angle);
    if (luminance(radiance) <= ceiling || !(luminance(excess) > 0)) return;
    const Vec2d around = turn_of(360 * (x + 0.5) / sky.map_width - 180);
    const Vec2d up = latitude(y + 0.5);
    sparks.push_back({Vec3(up.x * around.y, up.y, -up.x * around.x) * sky.to_map, excess});
  });
  if (sparks.empty()) return {};
  std::vector<Sun> suns;
  for (const Cluster& cluster : cut(sparks, total)) {
    // A disc of radius r has a spread of r²/2, and gives a facing plane what its mean direction's length says.
    const double radius = std::sqrt(2 * cluster.spread() + square(pi / float(sky.map_height)) / 3);
    suns.push_back({normalize(cluster.centre), cluster.irradiance * length(cluster.centre),
                    float(std::min(radius, widest_radius))});
  }
  return suns;
}

}  // namespace lambent
