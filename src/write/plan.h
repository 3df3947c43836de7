#pragma once

#include "measure/grid.h"

namespace lambent {

/// One SVG drawing with each measured plane as seen from above: labelled iso-lux lines over bands of false colour, the
/// walls and furniture that it passes through, a key and a scale.
std::string plan_svg(const Scene& scene, std::span<const WorkPlane> planes);

}  // namespace lambent
