#pragma once

#include "core/vec.h"

namespace lambent {

/// Orders places by the way that they face and then along a Z curve, so that neighbours in the order are alike.
inline std::uint64_t curve_key(Vec3 position, Vec3 normal, const Box& bounds) {
  constexpr int bits = 20;
  const int axis = longest_axis(abs(normal));
  const glm::uvec3 cell(clamp((position - bounds.low) / std::max(max_component(bounds.size()), 1e-30F), 0.F, 1.F) *
                        float((1 << bits) - 1));
  std::uint64_t key = 2 * axis + int(normal[axis] < 0);
  for (int bit = bits; bit-- > 0;)
    key = key << 3 | (cell.x >> bit & 1) << 2 | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1);
  return key;
}

}  // namespace lambent
