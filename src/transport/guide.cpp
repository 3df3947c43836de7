#include "transport/guide.h"

#include <cassert>

#include "core/parallel.h"
#include "core/vectorised.h"
#include "transport/lattice.h"
#include "transport/mixture_fit.h"
#include "transport/tuning.h"

namespace lambent {

Mixture::Mixture(std::span<const Lobe> lobes) : count_(lobes.size()) {
  assert(lobes.size() <= width);
  std::ranges::copy(lobes, lobes_.begin());
  for (std::size_t k = 0; k < width; ++k) {
    const Lobe lobe = k < count_ ? lobes[k] : Lobe{Vec3(0), glm::mat3(1), 0};
    // Cholesky's factor. A uniform disc's radius is two standard deviations.
    const glm::dmat3 c = 4.0 * glm::dmat3(lobe.covariance);
    const double least = 1e-8 * (c[0][0] + c[1][1] + c[2][2]) + 1e-24;
    const double xx = std::sqrt(std::max(c[0][0], least)), yx = c[0][1] / xx, zx = c[0][2] / xx;
    const double yy = std::sqrt(std::max(c[1][1] - yx * yx, least)), zy = (c[1][2] - yx * zx) / yy;
    const double zz = std::sqrt(std::max(c[2][2] - zx * zx - zy * zy, least));
    const auto set = [k](Triangular& m, std::array<double, 6> v) {
      std::tie(m.xx[k], m.yx[k], m.yy[k], m.zx[k], m.zy[k], m.zz[k]) = std::tuple_cat(v);
    };
    set(shape_, {xx, yx, yy, zx, zy, zz});
    set(whitening_, {1 / xx, -yx / (xx * yy), 1 / yy, (yx * zy - yy * zx) / (xx * yy * zz), -zy / (yy * zz), 1 / zz});
    std::tie(x_[k], y_[k], z_[k]) = std::tuple(lobe.centre.x, lobe.centre.y, lobe.centre.z);
    volume_[k] = float(xx * yy * zz);
    radiance_[k] = lobe.radiance;
  }
}

Directions::Directions(const Mixture& mixture, const Receiver& receiver, float emphasis, float most)
    : mixture_(mixture), frame_(receiver.normal) {
  if (!is_guided()) return;
  const Mixture::Triangular &w = mixture.whitening_, &a = mixture.shape_;
  const Vec3 at = receiver.origin, n = receiver.normal;
  Lanes light;
#pragma omp simd
  for (int k = 0; k < Mixture::width; ++k) {
    const float x = mixture.x_[k] - at.x, y = mixture.y_[k] - at.y, z = mixture.z_[k] - at.z;
    const float wx = w.xx[k] * x + 1e-6F, wy = w.yx[k] * x + w.yy[k] * y, wz = w.zx[k] * x + w.zy[k] * y + w.zz[k] * z;
    const float white_squared = wx * wx + wy * wy + wz * wz + 1e-20F, inverse_white = 1 / std::sqrt(white_squared);
    axis_x_[k] = wx * inverse_white;
    axis_y_[k] = wy * inverse_white;
    axis_z_[k] = wz * inverse_white;
    distance_squared_[k] = white_squared;
    // The share of the kernel that lies on the sphere of directions.
    reach_[k] = 1 / std::sqrt(1 + square(0.25F * inverse_white * inverse_white));
    const float range_squared = x * x + y * y + z * z + 1e-30F, inverse_range = 1 / std::sqrt(range_squared);
    const float rise = std::sqrt(square(a.xx[k] * n.x + a.yx[k] * n.y + a.zx[k] * n.z) +
                                 square(a.yy[k] * n.y + a.zy[k] * n.z) + square(a.zz[k] * n.z));
    const float height = x * n.x + y * n.y + z * n.z, low = 0.3F * (height + rise);
    const float cosine = (height > low ? height : low) * inverse_range;
    const float outline = mixture.volume_[k] * white_squared * inverse_white * inverse_range;  // Its area over pi.
    light[k] = emphasis * mixture.radiance_[k] * (cosine > 0 ? (cosine < 1 ? cosine : 1) : 0) * outline /
               (range_squared + outline);
  }
  float total = 0;
  for (const float one : light) total += one;
  const float scale = std::min(1 / (1 + total), most / (total + 1e-30F));
  for (int k = 0; k < Mixture::width; ++k) shares[k] = scale * light[k];
  cosine_share = std::max(1 - scale * total, 1e-7F);
}

Vec3 Directions::cosine_direction(Vec2 u) const {
  return frame_.along(polar_point(u)) + std::sqrt(std::max(1 - u.x, 1e-6F)) * frame_.normal;
}

Vec3 Directions::lobe_direction(int k, Vec2 u) const {
  const float part = std::min(u.x * reach_[k], 1 - 1e-7F);
  const float drop = std::min(part / (std::sqrt((1 - part) * (1 + part)) * 2 * distance_squared_[k]), 2.F);
  const Frame frame({axis_x_[k], axis_y_[k], axis_z_[k]});
  const Vec3 v = (1 - drop) * frame.normal + frame.along(polar_point({drop * (2 - drop), u.y}));
  const Mixture::Triangular& a = mixture_.shape_;
  return normalize(Vec3(a.xx[k] * v.x, a.yx[k] * v.x + a.yy[k] * v.y, a.zx[k] * v.x + a.zy[k] * v.y + a.zz[k] * v.z));
}

Vec3 Directions::sample(float pick, Vec2 u) const {
  for (std::size_t k = 0; k < lobes().size(); ++k)
    if ((pick -= shares[k]) < 0) return lobe_direction(int(k), u);
  return cosine_direction(u);
}

VECTORISED Directions::Lanes Directions::lobe_densities(Vec3 d) const {
  Lanes densities{};
  if (!is_guided()) return densities;
  const Mixture::Triangular& w = mixture_.whitening_;
#pragma omp simd
  for (int k = 0; k < Mixture::width; ++k) {
    const float x = w.xx[k] * d.x, y = w.yx[k] * d.x + w.yy[k] * d.y, z = w.zx[k] * d.x + w.zy[k] * d.y + w.zz[k] * d.z;
    const float inverse = 1 / std::sqrt(x * x + y * y + z * z);
    const float r2 = distance_squared_[k] * (square(x * inverse - axis_x_[k]) + square(y * inverse - axis_y_[k]) +
                                             square(z * inverse - axis_z_[k]));
    // The cube of `inverse` over the volume is the Jacobian of the change of space.
    const float root = inverse / std::sqrt(1 + r2 * r2);
    densities[k] = shares[k] * distance_squared_[k] * root * root * root / (pi * reach_[k] * mixture_.volume_[k]);
  }
  return densities;
}

float Directions::weight(Vec3 direction) const {
  if (!is_guided()) return 1;
  const float plain = dot(direction, frame_.normal) / pi;
  if (!(plain > 0)) return 0;
  float density = cosine_share * plain;
  for (const float one : lobe_densities(direction)) density += one;
  return plain / density;
}

void Guide::divide(Index node, std::span<GuideSample> samples, std::vector<std::span<GuideSample>>& by_place) {
  if (nodes_[node].axis == leaf) {
    Vec3d total(0), squares(0);
    for (const GuideSample& sample : samples) {
      total += sample.origin;
      squares += Vec3d(sample.origin) * Vec3d(sample.origin);
    }
    const Vec3d mean = total / double(samples.size());
    const int axis = longest_axis(squares - total * mean);
    const auto low = std::size_t(std::ranges::count_if(
        samples, [&](const GuideSample& sample) { return sample.origin[axis] < float(mean[axis]); }));
    // Lobes are shared until there are enough bright rays for each half to fit its own. The few brightest count for
    // no more than the rest, or a single lucky one would hold everything back.
    double light = 0, telling = 0;
    for (const GuideSample& sample : samples) light += sample.light;
    for (const GuideSample& sample : samples)
      telling += std::min(sample.light * tuned::place_draws / (light + 1e-300), 1.);
    if (float(samples.size()) < tuned::place_samples || telling < tuned::place_telling || low == 0 ||
        low == samples.size()) {
      by_place.resize(mixtures_.size());
      by_place[nodes_[node].index] = samples;
      return;
    }
    // Both halves start from their parent's lobes, so that one finds an opening for all.
    const Index mixture = nodes_[node].index;
    nodes_[node] = {float(mean[axis]), axis, Index(nodes_.size())};
    nodes_.insert(nodes_.end(), {{.index = mixture}, {.index = Index(mixtures_.size())}});
    mixtures_.push_back(Mixture(mixtures_[mixture]));
  }
  const Node inner = nodes_[node];
  const auto high = std::partition(samples.begin(), samples.end(),
                                   [&](const GuideSample& sample) { return sample.origin[inner.axis] < inner.plane; });
  divide(inner.index, {samples.begin(), high}, by_place);
  divide(inner.index + 1, {high, samples.end()}, by_place);
}

float Guide::learn(std::span<GuideSample> samples, bool fit) {
  std::vector<std::span<GuideSample>> by_place;
  divide(0, samples, by_place);
  const auto moments = parallel_collect<Vec3d>(by_place.size(), 1, [&](std::size_t place, auto& found) {
    const auto [before, after] =
        improve_mixture(mixtures_[place], by_place[place], fit, hash_of(place, samples.size()));
    found.emplace_back(before, after, 0);
  });
  Vec3d total(1e-300);
  for (const Vec3d& place : moments) total += place;
  return float(total.y / total.x);
}

}  // namespace lambent
