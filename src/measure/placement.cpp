#include "measure/placement.h"

#include "core/sampling.h"

namespace lambent {
namespace {

// Coordinates are often rounded to millimetres. A small model gets a margin to suit its size.
constexpr float rounding_metres = 5e-4F;
constexpr float rounding_share = 2e-4F;
// A normal that leans less than this toward a surface's side does not choose it.
constexpr float edge_on_cosine = 1e-3F;

}  // namespace

Receiver place_receiver(const Tracer& tracer, const Box& bounds, Vec3 position, Vec3 normal) {
  const float least = clearance_for(std::max(max_component(abs(position)), 1e-3F * bounds.magnitude()));
  const float margin = std::max(std::min(rounding_metres, rounding_share * length(bounds.size())), 2 * least);
  const Frame frame(normal);
  // The second look along the normal is for a point in a corner, which the first may have passed in the wall's plane.
  for (const Vec3 axis : {normal, frame.tangent, frame.bitangent, normal}) {
    const Hit hit = tracer.intersect({position + margin * axis, -axis, 2 * margin});
    if (!hit) continue;
    const Vec3 surface = position + (margin - hit.distance) * axis;
    Vec3 out = tracer.scene.polygons[polygon_at(tracer, hit)].normal;
    const float facing = dot(out, normal);
    const bool only_back_inside = !bounds.grown(margin).contains(surface + 4 * margin * out) &&
                                  bounds.grown(margin).contains(surface - 4 * margin * out);
    if (std::abs(facing) > edge_on_cosine ? facing < 0 : only_back_inside) out = -out;
    // A coordinate that is the same at all three corners is exact, however large the others are.
    const auto [a, b, c] = tracer.surface.corners(hit.triangle);
    const float clearance = std::max(least, clearance_for(dot(max(max(abs(a), abs(b)), abs(c)), abs(out))));
    position += std::max(clearance - dot(position - surface, out), 0.F) * out;
  }
  return {position, normal};
}

}  // namespace lambent
