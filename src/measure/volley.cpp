#include "measure/volley.h"

#include <numeric>

#include "transport/receiver.h"

namespace lambent {
namespace {

// Each gives one more measure of the noise, but adds some at its borders that the whole does not have.
constexpr Index most_sectors = 12;

}  // namespace

Sender make_sender(const Outline& outline, Vec3 normal) {
  const auto& v = outline.corners;
  const float area = outline.area(), first = length(cross(v[1] - v[0], v[2] - v[0])) / 2;
  float warp = 0;
  for (int k = 1; k < outline.count; ++k) warp = std::max(warp, std::abs(dot(v[k] - v[0], normal)));
  const Box box = outline.box();
  return {{v, outline.count, 0, normal, area, outline.count == 3 ? 1 : first / area,
           outline.count == 4 && v[0] + v[2] == v[1] + v[3]},
          warp + clearance_for(std::max(dot(max(-box.low, box.high), abs(normal)), 0.05F * box.magnitude()))};
}

// With four times as many runs in a ring as there are rings, most packets are about as wide as they are high.
Volley::Volley(const Sender& sender, double rays, Random& random)
    : sender_(sender),
      rings_(std::max<Index>(1, std::lround(std::sqrt(rays / packet_size) / 2))),
      runs_(std::max<Index>(1, std::lround(rays / packet_size / rings_))),
      shifts_{{{random.next(), random.bits(), random.bits()}, {random.next(), random.bits(), random.bits()}}} {
  std::vector<Index> order(std::size_t(run) * runs_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](Index rank) { return even_number(rank, 0); });
  for (std::size_t k = 0; k < 2 * order.size(); ++k) {
    const float angle = 2 * pi * even_number(ranks_.emplace_back(order[k % order.size()]), 0);
    cosines_.push_back(std::cos(angle));
    sines_.push_back(std::sin(angle));
  }
  for (Index ring = 0; ring < rings_; ++ring)
    for (const Shift& shift : shifts_)
      frames_.push_back(Frame(sender.shape.normal).turned(2 * pi * even_number(ring * run * runs_, shift.turn)));
}

Index Volley::sectors() const { return std::min(runs_, most_sectors); }

Packet<Ray> Volley::aim_packet(Index ring, Index along) const {
  Packet<Ray> rays;
  const Index start = ring * run * runs_;  // It may wrap round, as the sequences do.
  const float step = 1 / float(run * runs_), ring_width = 1 / float(rings_);
  for (const std::size_t copy : {0, 1}) {
    const auto [outward, turn, across] = shifts_[copy];
    const std::size_t first = std::size_t(along) * run + Index((1 - even_number(start, turn)) * float(run * runs_));
    // Apart from the rest, this loop runs on vectors.
    std::array<float, run> x, y, z, u, v;
    for (std::size_t k = 0; k < run; ++k) {
      const Index rank = ranks_[first + k];
      const float squared_sine = (float(ring) + (float(int(rank)) + outward) * step) * ring_width;
      x[k] = std::sqrt(squared_sine) * cosines_[first + k];
      y[k] = std::sqrt(squared_sine) * sines_[first + k];
      z[k] = std::sqrt(std::abs(1 - squared_sine) + 1e-7F);
      // Folding makes the lattice's opposite sides meet.
      const Vec2 place = abs(2.F * even_point(start + rank, across) - 1.F) * (1 - 1e-7F);
      u[k] = place.x;
      v[k] = place.y;
    }
    const Frame& frame = frames_[2 * std::size_t(ring) + copy];
    for (std::size_t k = 0; k < run; ++k)
      rays[copy * run + k] = {sender_.shape.point_at({u[k], v[k]}) + sender_.clearance * frame.normal,
                              frame.along({x[k], y[k]}) + z[k] * frame.normal};
  }
  return rays;
}

}  // namespace lambent
