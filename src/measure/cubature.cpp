#include "measure/cubature.h"

namespace lambent {
namespace {

// An edge can clip a cell's corner between its samples, so a cell is given shares of the variance of its neighbours,
// of its parent and of the average cell. An edge just inside a border shows only as a step between two integrals.
constexpr float neighbours_share = 0.05F, average_share = 0.01F, step_share = 0.1F;
// Variance falls as about this power of the packets in a cell.
constexpr float convergence = 1.45F;
// A cell's roughness is what independent samples would leave, and lattices leave about this share of it.
constexpr float lattice_share = 0.7F;
// Subdividing stops this far above the wanted variance, so that most samples count toward the value.
constexpr double pilot_slack = 40;
// A round aims this much lower than it must, since a near miss costs a second one.
constexpr double aim = 0.85;
constexpr std::size_t cell_limit = 1 << 16;
constexpr float smallest_cell = 0x1p-14F;

/// From second differences along rows and columns, which ignore the smooth change from stratum to stratum.
Vec2 roughness_of(const Packet<float>& v) {
  Vec2 total(0);
  for (int line = 0; line < packet_side; ++line) {
    for (int k = 1; k + 1 < packet_side; ++k) {
      const int in_row = line * packet_side + k, in_column = k * packet_side + line;
      total += Vec2(square(v[in_row - 1] - 2 * v[in_row] + v[in_row + 1]),
                    square(v[in_column - packet_side] - 2 * v[in_column] + v[in_column + packet_side]));
    }
  }
  return total / float(6 * packet_size * packet_size);
}

}  // namespace

float Cubature::Cell::demand() const { return std::pow(lattice_share * variance(), 1 / (1 + convergence)); }

Vec2 Cubature::Cell::suspicion_of(const Cell& neighbour, Vec2 axis) const {
  return neighbours_share * neighbour.roughness +
         step_share * square((neighbour.integral - integral) / packet_size) * axis;
}

Cubature::Cubature(Integrand integrand, double samples, Random& random)
    : integrand_(std::move(integrand)), random_(random) {
  const int side = std::max(1, int(std::ceil(std::sqrt(samples / packet_size))));
  pilot_samples_ = std::size_t(packet_size) * side * side;
  const float size = 1 / float(side);
  std::vector<Cell> probed;
  Vec2 average(0);
  for (int k = 0; k < side * side; ++k) {
    const Cell& cell = probed.emplace_back(probe(Vec2(k % side, k / side) * size, size));
    pilot_ += cell.integral;
    average += cell.roughness * square(size);
  }
  cells_ = probed;
  for (int k = 0; k < side * side; ++k) {
    cells_[k].roughness += average_share * average;
    for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}})
      if (const int x = k % side + step.x, y = k / side + step.y; std::min(x, y) >= 0 && std::max(x, y) < side)
        cells_[k].roughness += probed[k].suspicion_of(probed[y * side + x], abs(Vec2(step)));
  }
}

Cubature::Cell Cubature::probe(Vec2 corner, float size) {
  const Packet<float> values = integrand_(Lattice(corner, size, packet_side, packet_side, random_).packet(0, 0));
  float total = 0;
  for (const float value : values) total += value;
  return {corner, size, total * square(size) / packet_size, roughness_of(values) * square(square(size))};
}

void Cubature::subdivide(double variance, std::size_t most_cells) {
  double total = 0;
  for (const Cell& cell : cells_) total += cell.variance();
  std::ranges::make_heap(cells_, {}, &Cell::variance);
  while (total > variance && cells_.size() < most_cells && cells_.front().size > smallest_cell) {
    std::ranges::pop_heap(cells_, {}, &Cell::variance);
    const Cell parent = cells_.back();
    cells_.pop_back();
    total -= parent.variance();
    const float size = parent.size / 2;
    std::array<Cell, 4> parts;
    for (int k = 0; k < 4; ++k) parts[k] = probe(parent.corner + Vec2(k % 2, k / 2) * size, size);
    for (int k = 0; k < 4; ++k) {
      Cell& cell = cells_.emplace_back(parts[k]);
      cell.roughness += neighbours_share / 16 * parent.roughness + cell.suspicion_of(parts[k ^ 1], {1, 0}) +
                        cell.suspicion_of(parts[k ^ 2], {0, 1});
      total += cell.variance();
      std::ranges::push_heap(cells_, {}, &Cell::variance);
    }
  }
}

std::pair<double, double> Cubature::packets_per_demand(double variance) const {
  double demand = 0;
  for (const Cell& cell : cells_) demand += cell.demand();
  return {std::pow(demand / variance, 1. / convergence), demand};
}

double Cubature::samples_for(double variance) const {
  const auto [scale, demand] = packets_per_demand(aim * variance);
  return packet_size * std::max(scale * demand, double(cells_.size()));
}

// One lattice cannot tell its noise, so each packet is half from one and half from another.
Integral Cubature::sample(Cell& cell, float packets, double& spent) {
  constexpr int half = packet_size / 2;
  const Vec2 roughness = cell.roughness + 0.1F * cell.variance() + 1e-30F;
  const int across = std::max(1, int(std::lround(std::sqrt(packets * std::sqrt(roughness.x / roughness.y) / 2))));
  const int down = std::max(1, int(packets / float(across) + 0.6F));
  const auto lattice = [&] { return Lattice(cell.corner, cell.size, packet_side * across, 2 * down, random_); };
  const std::array<Lattice, 2> lattices{lattice(), lattice()};
  std::array<double, 2> totals{};
  for (int row = 0; row < down; ++row) {
    for (int column = 0; column < across; ++column) {
      Packet<Vec2> u;
      for (int k = 0; k < packet_size; ++k)
        u[k] = lattices[k / half].at(packet_side * column + k % packet_side, 2 * row + k % half / packet_side);
      const Packet<float> values = integrand_(u);
      for (int k = 0; k < packet_size; ++k) totals[k / half] += values[k];
    }
  }
  const double count = double(across) * down, weight = square(cell.size) / (packet_size * count);
  const double variance = std::pow(weight * (totals[0] - totals[1]), 2);
  spent += count;
  cell.roughness =
      mix(cell.roughness, Vec2(float(variance * std::pow(count, convergence)) / (2 * lattice_share)), 0.5F);
  return {weight * (totals[0] + totals[1]), variance};
}

std::pair<Integral, double> Cubature::sample_all(double variance, double most_packets, double& spent) {
  const auto [scale, demand] = packets_per_demand(variance);
  const double afforded = std::min((most_packets - spent) / (scale * demand + 1e-30), 1.);
  Integral total;
  for (Cell& cell : cells_) total += sample(cell, float(cell.demand() * scale * afforded), spent);
  return {total, std::pow(afforded, convergence) / variance};
}

Integral Cubature::integrate(double variance, double most_samples) {
  const double most_packets = most_samples / packet_size;
  subdivide(pilot_slack * variance, std::min(cell_limit, std::size_t(most_packets / 16)));
  double spent = 0;
  auto [result, precision] = sample_all(aim * variance, most_packets, spent);
  while (result.variance > variance && spent < most_packets) {
    const double lacking = (result.variance / (aim * variance) - 1) * precision;
    const auto [more, gained] = sample_all(1 / lacking, most_packets, spent);
    // Weights from the measured variances would depend on the values.
    const double kept = precision / (precision + gained);
    precision += gained;
    result = {std::lerp(more.value, result.value, kept),
              kept * kept * result.variance + (1 - kept) * (1 - kept) * more.variance};
  }
  return result;
}

}  // namespace lambent
