#pragma once

#include <functional>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// A rectangle of the unit square.
struct LuminanceRegion {
  Vec2 low, high;
  float mean;
};

/// Divides a grid of values into rectangles that are each even enough to be sampled uniformly, and leaves out those
/// that are black. Choosing among them by their light then samples a texture or a sky by its luminance.
std::vector<LuminanceRegion> divide_by_luminance(glm::ivec2 size, const std::function<float(int x, int y)>& value);

}  // namespace lambent
