#pragma once

#include <span>

#include "measure/convex.h"

namespace lambent {

/// One side of a convex piece of surface.
struct Facet {
  Convex outline;
  Plane plane;  // Its unit normal points out of this side.
  Box box;
  double area;
  Index object;

  /// Heights below this are rounding.
  double thickness() const { return 4e-7 * box.magnitude(); }
  bool looks_at(const Facet& other) const { return other.outline.rises_above(plane, thickness() + other.thickness()); }
};

/// Area times view factor between two facets that look at each other, to `relative` times itself plus `absolute`.
/// At each point of the smaller facet, the blockers' shadows are cut from the other, and what is left has an exact form
/// factor. Those are integrated by adaptive Gauss quadrature.
double exchange_area(const Facet& first, const Facet& second, std::span<const Facet* const> blockers, double relative,
                     double absolute);

}  // namespace lambent
