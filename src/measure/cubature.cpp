#include "measure/cubature.h"

namespace lambent {
namespace {

// An edge can clip a cell's corner between its samples, so a cell is given this share of a neighbour's variance.
constexpr float suspicion = 0.1F;
// Subdividing stops this far above the wanted variance, so that most samples count toward the value.
constexpr double pilot_slack = 12;
// A round aims this much lower than it must, since a near miss costs a second one.
constexpr double aim = 0.85;
constexpr std::size_t cell_limit = 1 << 16;
constexpr float smallest_cell = 0x1p-14F;

/// From second differences along rows and columns, which ignore the smooth change from stratum to stratum.
float variance_of_mean(const Packet<float>& v) {
  float total = 0;
  for (int line = 0; line < packet_side; ++line) {
    for (int k = 1; k + 1 < packet_side; ++k) {
      const int in_row = line * packet_side + k, in_column = k * packet_side + line;
      total += square(v[in_row - 1] - 2 * v[in_row] + v[in_row + 1]) +
               square(v[in_column - packet_side] - 2 * v[in_column] + v[in_column + packet_side]);
    }
  }
  return total / (6 * packet_size * packet_size);
}

/// An edge can also run just inside the border between two cells, and then shows only as a step in their integrals.
float suspected_variance(float level, float neighbours_level, float neighbours_variance) {
  return suspicion * std::max(neighbours_variance, square((level - neighbours_level) / packet_size));
}

}  // namespace

Packet<Vec2> jittered_packet(Vec2 corner, float size, Random& random) {
  Packet<Vec2> points;
  for (int k = 0; k < packet_size; ++k) {
    const Vec2 stratum(k % packet_side, k / packet_side);
    points[k] = min(corner + (stratum + random.next2()) * (size / packet_side), 1 - 1e-7F);
  }
  return points;
}

Rgb lattice_mean(const Cubature::Integrand& integrand, Index samples, Random& random) {
  const float along = random.next();
  const std::uint64_t across = random.bits();
  Rgb total(0);
  for (Index first = 0; first < samples; first += packet_size) {
    Packet<Vec2> u;
    for (Index k = 0; k < packet_size; ++k)
      u[k] = {even_number(first + k, across), std::min((float(first + k) + along) / float(samples), 1 - 1e-7F)};
    for (const Rgb value : integrand(u)) total += value;
  }
  return total / float(samples);
}

Cubature::Cubature(Integrand integrand, double samples, Random& random)
    : integrand_(std::move(integrand)), random_(random) {
  const int side = std::max(1, int(std::ceil(std::sqrt(samples / packet_size))));
  const float size = 1 / float(side);
  std::vector<float> own, levels;
  Vec3d total(0);
  for (int k = 0; k < side * side; ++k) {
    const Vec2 corner = Vec2(k % side, k / side) * size;
    const Integral part = sample(corner, size);
    total += part.value;
    pilot_.variance += part.variance;
    own.push_back(float(part.variance));
    levels.push_back(luminance(part.value));
    cells_.push_back({corner, size, own.back()});
  }
  pilot_.value = total;
  for (int k = 0; k < side * side; ++k) {
    const int x = k % side, y = k / side;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, side - 1); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, side - 1); ++column) {
        const int other = row * side + column;
        const float suspected = suspected_variance(levels[k], levels[other], own[other]);
        cells_[k].variance = std::max(cells_[k].variance, row == y || column == x ? suspected : suspected / 4);
      }
    }
  }
}

Integral Cubature::sample(Vec2 corner, float size) {
  const Packet<Rgb> values = integrand_(jittered_packet(corner, size, random_));
  Packet<float> levels;
  Rgb total(0);
  for (int k = 0; k < packet_size; ++k) {
    total += values[k];
    levels[k] = luminance(values[k]);
  }
  const double area = square(size);
  return {total * float(area / packet_size), variance_of_mean(levels) * area * area};
}

void Cubature::subdivide(double variance, std::size_t most_cells) {
  double total = 0;
  for (const Cell& cell : cells_) total += cell.variance;
  std::ranges::make_heap(cells_, {}, &Cell::variance);
  while (total > variance && cells_.size() < most_cells && cells_.front().size > smallest_cell) {
    std::ranges::pop_heap(cells_, {}, &Cell::variance);
    const Cell parent = cells_.back();
    cells_.pop_back();
    total -= parent.variance;
    const float size = parent.size / 2;
    const auto corner = [&](int k) { return parent.corner + Vec2(k % 2, k / 2) * size; };
    std::array<Integral, 4> parts;
    for (int k = 0; k < 4; ++k) parts[k] = sample(corner(k), size);
    for (int k = 0; k < 4; ++k) {
      float expected = std::max(float(parts[k].variance), suspicion * parent.variance / 16);
      for (const Integral& other : {parts[k ^ 1], parts[k ^ 2]})
        expected = std::max(
            expected, suspected_variance(luminance(parts[k].value), luminance(other.value), float(other.variance)));
      cells_.push_back({corner(k), size, expected});
      total += cells_.back().variance;
      std::ranges::push_heap(cells_, {}, &Cell::variance);
    }
  }
}

// Across an edge, m by m packets divide a cell's variance by m^3, so the cheapest m goes as the variance's fifth root.
Integral Cubature::sample_all(double variance, double most_packets, double& packets) {
  std::vector<float> roots;
  double demand = 0;
  for (const Cell& cell : cells_) demand += square(roots.emplace_back(std::pow(cell.variance, 0.2F)));
  const double scale = demand > 0 ? std::min(std::cbrt(demand / variance), std::sqrt(most_packets / demand)) : 0;
  Vec3d total(0);
  double measured = 0;
  for (std::size_t c = 0; c < cells_.size(); ++c) {
    Cell& cell = cells_[c];
    const int side = std::max(1, int(roots[c] * scale + 0.6));
    const float size = cell.size / float(side);
    double own = 0;
    for (int k = 0; k < side * side; ++k) {
      const Integral part = sample(cell.corner + Vec2(k % side, k / side) * size, size);
      total += part.value;
      own += part.variance;
    }
    measured += own;
    packets += side * side;
    cell.variance = std::max(float(own * side * side * side), cell.variance / 2);
  }
  return {total, measured};
}

Integral Cubature::integrate(double variance, double most_samples) {
  const double most_packets = most_samples / packet_size;
  subdivide(pilot_slack * variance, std::min(cell_limit, std::size_t(most_packets / 16)));
  double packets = 0;
  Integral result = sample_all(aim * variance, most_packets, packets);
  while (result.variance > variance && packets < most_packets) {
    const double before = packets;
    const double lacking = aim / (1 / variance - 1 / result.variance);
    const Integral more = sample_all(std::min(lacking, result.variance), most_packets - packets, packets);
    const auto kept = float(before / packets);
    result = {mix(more.value, result.value, kept), square(kept) * result.variance + square(1 - kept) * more.variance};
  }
  return result;
}

}  // namespace lambent
