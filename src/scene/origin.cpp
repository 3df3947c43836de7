#include "scene/origin.h"

#include "core/sampling.h"

namespace lambent {
namespace {

constexpr std::size_t sample_count = 2048;
constexpr std::size_t near_share = 8;  // With cameras, only the nearest eighth of the samples counts.
constexpr double near_enough = 32;     // Staying at zero may cost five bits of a float's 24.

/// Corners at random, so that dense geometry weighs most and unused vertices not at all.
std::vector<Vec3d> sample_corners(const std::vector<Instance>& instances) {
  std::vector<std::size_t> starts{0};
  for (const Instance& instance : instances) starts.push_back(starts.back() + instance.shape->corner_positions.size());
  std::vector<Vec3d> samples;
  for (std::size_t k = 0; k < std::min(sample_count, starts.back()); ++k) {
    const std::size_t corner = starts.back() <= sample_count ? k : mix_bits(k) % starts.back();
    const std::size_t index = std::ranges::upper_bound(starts, corner) - starts.begin() - 1;
    const Shape& shape = *instances[index].shape;
    const Vec3d point =
        transform_point(instances[index].transform, shape.positions[shape.corner_positions[corner - starts[index]]]);
    if (in_bounds(point)) samples.push_back(point);
  }
  return samples;
}

template <class Key>
double median(const std::vector<Vec3d>& points, const Key& key) {
  std::vector<double> keys(points.size());
  std::ranges::transform(points, keys.begin(), key);
  const auto middle = keys.begin() + std::ssize(keys) / 2;
  std::ranges::nth_element(keys, middle);
  return *middle;
}

}  // namespace

Vec3d choose_origin(const Draft& draft) {
  std::vector<Vec3d> samples = sample_corners(draft.instances);
  if (samples.empty()) return Vec3d(0);
  const auto& cameras = draft.cameras.empty() ? draft.path : draft.cameras;
  if (!cameras.empty()) {
    std::ranges::stable_sort(samples, {}, [&](Vec3d point) { return distance(point, cameras[0].position); });
    samples.resize((samples.size() + near_share - 1) / near_share);
  }
  Vec3d centre;
  for (int axis = 0; axis < 3; ++axis) centre[axis] = median(samples, [&](Vec3d point) { return point[axis]; });
  double reach = median(samples, [&](Vec3d point) { return distance(point, centre); });
  if (!cameras.empty()) reach = std::max(reach, distance(cameras[0].position, centre));
  if (reach == 0)
    for (const Vec3d point : samples) reach = std::max(reach, distance(point, centre));
  if (length(centre) <= near_enough * reach) return Vec3d(0);
  if (reach == 0) return centre;
  const double step = std::exp2(std::floor(std::log2(reach)));
  return round(centre / step) * step;
}

}  // namespace lambent
