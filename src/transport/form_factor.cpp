#include "transport/form_factor.h"

namespace lambent {
namespace {

/// The angle between two unit vectors, times the cosine between their plane's normal and `normal`.
double edge_term(Vec3d a, Vec3d b, Vec3d normal) {
  const Vec3d axis = cross(a, b);
  const double s = dot(axis, axis);
  const double cosine = dot(a, b);
  // The series for asin(x) / x is good to 1e-8 here, and most edges are this short.
  if (cosine > 0.97)
    return dot(axis, normal) * (1 + s * (1. / 6 + s * (3. / 40 + s * (15. / 336 + s * (105. / 3456)))));
  return s > 0 ? dot(axis, normal) * std::atan2(std::sqrt(s), cosine) / std::sqrt(s) : 0;
}

}  // namespace

double form_factor(Vec3d point, Vec3d normal, std::span<const Vec3> polygon) {
  double total = 0;
  Vec3d first(0);
  Vec3d previous(0);
  const auto go_to = [&](Vec3d offset) {
    if (offset == Vec3d(0)) return;
    const Vec3d direction = normalize(offset);
    if (first == Vec3d(0)) {
      first = direction;
    } else {
      total += edge_term(previous, direction, normal);
    }
    previous = direction;
  };
  Vec3d from = Vec3d(polygon.back()) - point;
  for (const Vec3 corner : polygon) {
    const Vec3d to = Vec3d(corner) - point;
    const double from_height = dot(from, normal);
    const double to_height = dot(to, normal);
    if ((from_height > 0) != (to_height > 0)) go_to(from + (to - from) * (from_height / (from_height - to_height)));
    if (to_height > 0) go_to(to);
    from = to;
  }
  return std::abs(total + edge_term(previous, first, normal)) / (2 * std::numbers::pi);
}

}  // namespace lambent
