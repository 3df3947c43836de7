#pragma once

#include "core/sampling.h"
#include "trace/tracer.h"

namespace lambent {

template <class Value>
using Packet = std::array<Value, packet_size>;

/// A packet is a square of this many samples by this many.
constexpr int packet_side = 4;

/// One sample in each stratum of a square, each of them uniform there. From row to row and from column to column they
/// shift by the golden ratio, which leaves about half the variance that independent ones have across an edge.
class Lattice {
 public:
  Lattice(Vec2 corner, float size, int columns, int rows, Random& random)
      : corner_(corner), stratum_(size / Vec2(columns, rows)), shift_(random.next2()) {}

  /// Over the unit square, with this many packets along each side.
  Lattice(int side, Random& random) : Lattice(Vec2(0), 1, packet_side * side, packet_side * side, random) {}

  Vec2 at(int column, int row) const {
    constexpr float golden = std::numbers::phi_v<float> - 1;
    const Vec2 place = shift_ + Vec2(row, column) * Vec2(1 - golden, golden);
    return min(corner_ + (Vec2(column, row) + (place - Vec2(glm::ivec2(place)))) * stratum_, 1 - 1e-7F);
  }

  /// Row by row. The column and the row count packets.
  Packet<Vec2> packet(int column, int row) const {
    Packet<Vec2> points;
    for (int k = 0; k < packet_size; ++k)
      points[k] = at(packet_side * column + k % packet_side, packet_side * row + k / packet_side);
    return points;
  }

 private:
  Vec2 corner_, stratum_, shift_;
};

}  // namespace lambent
