#include "write/sheets.h"

#include "core/buckets.h"
#include "core/parallel.h"

namespace lambent {
namespace {

constexpr float relative_thickness = 3e-6F;  // Some tens of times the rounding in a ray's distance.
constexpr std::size_t most_faces = 256;      // A position with more stays put, which keeps the work linear.

/// The direction in which to lift the backs at a position, or zero.
Vec3 lift_at(const SidedMesh& mesh, std::span<const Index> corners) {
  if (corners.size() > most_faces) return Vec3(0);
  const auto side_of = [&](Index corner) { return mesh.wedges[mesh.corners[corner]].side; };
  const auto along = [&](Index corner, Index steps) { return mesh.position_of(next_corner(corner, steps)); };
  Vec3 lift(0);
  bool two_sided = false;
  for (const Index corner : corners) {
    if (side_of(corner) == front) continue;
    const Index next = along(corner, 1), last = along(corner, 2);
    for (const Index other : corners) {
      if (side_of(other) == back) continue;
      const int shared_edges = int(along(other, 2) == next) + int(along(other, 1) == last);
      if (shared_edges == 1) return Vec3(0);
      two_sided |= shared_edges == 2;
    }
    const Vec3 here = mesh.positions[along(corner, 0)];
    const Vec3 normal = cross(mesh.positions[next] - here, mesh.positions[last] - here);
    if (length(normal) > 0) lift += normal / length(normal);
  }
  return two_sided && length(lift) > 0 ? normalize(lift) : Vec3(0);
}

}  // namespace

void thicken_sheets(SidedMesh& mesh, Vec3 viewpoint) {
  const std::size_t count = mesh.positions.size();
  const Buckets corners_at(count, mesh.corners.size(), [&](Index corner) { return mesh.position_of(corner); });
  mesh.positions.resize(2 * count);
  parallel_for(count, 4096, [&](std::size_t p) {
    const Vec3 position = mesh.positions[p];
    const float thickness = relative_thickness * (length(position) + distance(position, viewpoint));
    mesh.positions[count + p] = position + thickness * lift_at(mesh, corners_at[p]);
  });
  for (Wedge& wedge : mesh.wedges)
    if (wedge.side == back) wedge.position += count;
}

}  // namespace lambent
