#include "light/gather.h"

namespace lambent {
namespace {

constexpr int tile = 4;
// A ray lower than this counts as this high when the normal turns, or its tangent would swamp the sum.
constexpr float lowest_cosine = 0.12F;

}  // namespace

Gathered gather(const Radiosity& radiosity, const Receiver& receiver, int side, float nearest, std::uint64_t seed) {
  const Frame frame(receiver.normal);
  Random random(seed, 21);
  Gathered result;
  std::vector<Vec2> seen(std::size_t(side) * side);  // Brightness, and one over the distance squared.
  std::array<Ray, packet_size> rays;
  std::array<Hit, packet_size> hits;
  for (int top = 0; top < side; top += tile) {
    for (int left = 0; left < side; left += tile) {
      for (int k = 0; k < packet_size; ++k) {
        const Vec2 stratum(left + k % tile, top + k / tile);
        rays[k] = {receiver.origin, frame.cosine_direction((stratum + random.next2()) / float(side))};
      }
      radiosity.sources.tracer.intersect(rays, hits, Coherence::scattered);
      for (int k = 0; k < packet_size; ++k) {
        const Rgb brought = radiosity.arriving(rays[k], hits[k], random);
        const float cosine = dot(rays[k].direction, frame.normal);
        const Vec3 tangent = (rays[k].direction - cosine * frame.normal) / std::max(cosine, lowest_cosine);
        result.irradiance += brought;
        for (int axis = 0; axis < 3; ++axis) result.turning[axis] += brought * tangent[axis];
        result.clearance = std::min(result.clearance, hits[k].distance);
        seen[(top + k / tile) * side + left + k % tile] = {sum(brought), 1 / square(std::max(hits[k].distance, nearest))};
      }
    }
  }
  // Each step in brightness between neighbouring strata is an edge, which sweeps across the hemisphere as fast as the
  // nearer surface does (Ward and Heckbert, "Irradiance Gradients", 1992).
  const auto edge = [&](Vec2 a, Vec2 b) { return std::abs(a.x - b.x) * std::max(a.y, b.y); };
  for (int row = 0; row < side; ++row)
    for (int column = 1; column < side; ++column)
      result.curvature += edge(seen[row * side + column], seen[row * side + column - 1]) + edge(seen[column * side + row], seen[(column - 1) * side + row]);
  result.curvature /= float(side);
  result.irradiance /= float(side * side);
  result.turning /= float(side * side);
  return result;
}

}  // namespace lambent
