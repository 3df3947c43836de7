#pragma once

#include "core/sampling.h"
#include "mesh/mesh.h"
#include "transport/emitter.h"

namespace lambent {

/// A front side to send rays from.
struct Sender {
  Emitter shape;
  float clearance;
};

Sender make_sender(const Outline& outline, Vec3 normal);

/// Diffuse rays from all over a sender, as two copies of a lattice in the four dimensions of place and direction, each
/// shifted at random. The directions make a golden spiral. It is taken ring by ring and around each ring, so that a
/// packet's rays are neighbours.
class Volley {
 public:
  /// The first this many of a packet's rays are from the first copy, and the rest from the second.
  static constexpr Index run = packet_size / 2;

  /// With about this many rays in all.
  Volley(const Sender& sender, double rays, Random& random);

  std::size_t rays() const { return std::size_t(packet_size) * runs_ * rings_; }
  Index sectors() const;

  /// Calls `visit(rays)` for each packet in one sector of the hemisphere. Both copies cover the same directions.
  template <class Visit>
  void aim_sector(Index sector, const Visit& visit) const {
    const Index first = sector * runs_ / sectors(), end = (sector + 1) * runs_ / sectors();
    for (Index ring = 0; ring < rings_; ++ring)
      for (Index along = first; along < end; ++along) visit(aim_packet(ring, along));
  }

 private:
  struct Shift {
    float outward;
    std::uint64_t turn, across;
  };

  Packet<Ray> aim_packet(Index ring, Index along) const;

  const Sender& sender_;
  Index rings_, runs_;  // Runs in a ring of one copy.
  std::array<Shift, 2> shifts_;
  /// A ring's points in the order of their angles, twice round: each one's place in the spiral, and its heading.
  std::vector<Index> ranks_;
  std::vector<float> cosines_, sines_;
  std::vector<Frame> frames_;  // For each ring and copy, turned to where the ring starts.
};

}  // namespace lambent
