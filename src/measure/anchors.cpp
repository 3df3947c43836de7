#include "measure/anchors.h"

#include <numeric>

#include "measure/curve.h"

namespace lambent {
namespace {

// Gathered light changes over about the distance to what is seen. In that distance from a point to its nearest
// surface, these are the farthest that its nearest anchor and its last one may be.
constexpr float nearest_reach = 0.6F, last_reach = 4;
// An anchor serves within this many of its own such distances. Beside a chair it would only spoil the fits around it.
constexpr float anchors_reach = 2;
// Packets along each side of the look for that surface.
constexpr int look_side = 4;
// In radians, of an anchor's normal from the point's, and of the anchor from the point's plane.
constexpr float most_lean = 3e-4F;
// No anchor counts as known better than this share of its light, or an exact one would outweigh all others.
constexpr double least_noise = 1e-5;
// Lets anchors that lie in a line serve a point on that line.
constexpr double ridge = 1e-10;
constexpr std::size_t first_round = 64;

constexpr std::size_t fitted_anchors = 28;
constexpr int cubic_terms = 10;
using Cubic = std::array<double, cubic_terms>;

Cubic powers_of(double x, double y) {
  return {1, x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y};
}

double product(const Cubic& a, const Cubic& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.); }

/// The matrix is positive definite, so it needs no pivots.
Cubic solve_linear(std::array<Cubic, cubic_terms> matrix, Cubic right) {
  for (int k = 0; k < cubic_terms; ++k) {
    for (int row = 0; row < cubic_terms; ++row) {
      const double factor = row == k ? 0 : matrix[row][k] / matrix[k][k];
      for (int column = k; column < cubic_terms; ++column) matrix[row][column] -= factor * matrix[k][column];
      right[row] -= factor * right[k];
    }
  }
  for (int k = 0; k < cubic_terms; ++k) right[k] /= matrix[k][k];
  return right;
}

float distance_to_surfaces(const Tracer& tracer, const Receiver& receiver, Random& random) {
  const Frame frame(receiver.normal);
  float nearest = infinity;
  const Lattice lattice(look_side, random);
  Packet<Ray> rays;
  Packet<Hit> hits;
  for (int cell = 0; cell < look_side * look_side; ++cell) {
    const Packet<Vec2> u = lattice.packet(cell % look_side, cell / look_side);
    for (int k = 0; k < packet_size; ++k) rays[k] = {receiver.origin, frame.cosine_direction(u[k]), nearest};
    tracer.intersect(rays, hits, Coherence::scattered);
    for (const Hit& hit : hits) nearest = std::min(nearest, hit.distance);
  }
  return nearest;
}

/// Weighted least squares. Residuals beyond the anchors' own noise are the misfit.
Integral fit_cubic(std::span<const Anchor* const> around, const Receiver& receiver) {
  const Frame frame(receiver.normal);
  const float reach = distance(around.back()->receiver.origin, receiver.origin);
  std::array<Cubic, fitted_anchors> powers;
  std::array<double, fitted_anchors> weights, logs;
  std::array<Cubic, cubic_terms> matrix{};
  Cubic right{};
  for (std::size_t k = 0; k < fitted_anchors; ++k) {
    const Anchor& anchor = *around[k];
    const Vec2 place = frame.flatten(anchor.receiver.origin - receiver.origin) / reach;
    powers[k] = powers_of(place.x, place.y);
    weights[k] = 1 / (anchor.light.variance / std::pow(anchor.light.value, 2) + least_noise * least_noise);
    logs[k] = std::log(anchor.light.value / around[0]->light.value);
    for (int row = 0; row < cubic_terms; ++row) {
      right[row] += weights[k] * powers[k][row] * logs[k];
      for (int column = 0; column < cubic_terms; ++column)
        matrix[row][column] += weights[k] * powers[k][row] * powers[k][column];
    }
  }
  for (int k = 1; k < cubic_terms; ++k) matrix[k][k] += ridge * matrix[0][0];
  const Cubic cubic = solve_linear(matrix, right), influence = solve_linear(matrix, {1});

  double excess = 0;  // The residuals' variance over the noise's.
  for (std::size_t k = 0; k < fitted_anchors; ++k)
    excess += weights[k] * std::pow(logs[k] - product(cubic, powers[k]), 2) / (fitted_anchors - cubic_terms);
  excess = std::max(excess, 1.);
  const double value = std::exp(cubic[0]) * around[0]->light.value;
  double correction = 0, shared_noise = 0, all_shares = 0;
  for (std::size_t k = 0; k < fitted_anchors; ++k) {
    const Anchor& anchor = *around[k];
    const double share = weights[k] * product(influence, powers[k]);
    correction += share * anchor.correction.value / anchor.light.value;
    shared_noise += std::abs(share) * std::sqrt(anchor.correction.variance) / anchor.light.value;
    all_shares += std::abs(share);
  }
  const double misfit = (excess - 1) * fitted_anchors / matrix[0][0];
  return {value * (1 + correction),
          value * value * (excess * influence[0] + misfit + std::pow(shared_noise / all_shares, 2))};
}

}  // namespace

Anchors::Anchors(std::vector<Anchor> anchors) : anchors_(std::move(anchors)) {
  std::vector<Box> boxes;
  boxes.reserve(anchors_.size());
  for (const Anchor& anchor : anchors_) boxes.push_back({anchor.receiver.origin, anchor.receiver.origin});
  tree_ = BoxTree(boxes, 4);
}

std::vector<const Anchor*> Anchors::nearest(const Receiver& receiver, float reach) const {
  const Vec3 origin = receiver.origin;
  const auto away = [&](const Anchor* anchor) { return length_squared(anchor->receiver.origin - origin); };
  std::vector<const Anchor*> found;
  float limit = square(reach);
  tree_.search([&](const Box& box) { return length_squared(clamp(origin, box.low, box.high) - origin) < limit; },
               [&](Index item) {
                 const Anchor* anchor = &anchors_[item];
                 const float height = dot(anchor->receiver.origin - origin, receiver.normal);
                 if (away(anchor) >= limit || away(anchor) > square(anchors_reach * anchor->clear) ||
                     square(height) > square(most_lean) * away(anchor) ||
                     distance(anchor->receiver.normal, receiver.normal) > most_lean)
                   return true;
                 found.insert(std::ranges::upper_bound(found, away(anchor), {}, away), anchor);
                 if (found.size() > fitted_anchors) found.pop_back();
                 if (found.size() == fitted_anchors) limit = away(found.back());
                 return true;
               });
  return found;
}

std::optional<Integral> Anchors::fit(const Tracer& tracer, const Receiver& receiver, Random& random) const {
  if (anchors_.size() < fitted_anchors) return std::nullopt;
  const float clear = distance_to_surfaces(tracer, receiver, random);
  const std::vector<const Anchor*> around = nearest(receiver, last_reach * clear);
  if (around.size() < fitted_anchors || around.back()->receiver.origin == receiver.origin ||
      distance(around[0]->receiver.origin, receiver.origin) > nearest_reach * clear)
    return std::nullopt;
  return fit_cubic(around, receiver);
}

std::vector<std::vector<Index>> coarse_to_fine(std::span<const Receiver> receivers) {
  Box bounds;
  for (const Receiver& receiver : receivers) bounds.add(receiver.origin);
  std::vector<std::pair<std::uint64_t, Index>> order;
  for (Index k = 0; k < receivers.size(); ++k)
    order.emplace_back(curve_key(receivers[k].origin, receivers[k].normal, bounds), k);
  std::ranges::sort(order);
  const int last = int(std::bit_width(order.size() / first_round));
  std::vector<std::vector<Index>> rounds(last + 1);
  for (Index k = 0; k < order.size(); ++k) rounds[std::max(last - std::countr_zero(k), 0)].push_back(order[k].second);
  return rounds;
}

}  // namespace lambent
