#pragma once

#include <array>
#include <span>
#include <vector>

#include "scene/transform.h"

namespace lambent {

/// Cuts a counter-clockwise outline into n - 2 triangles that use every corner. The outline may touch itself, as one
/// with a bridged hole does. No ear is cut that is lower than `tolerance` while a better one remains.
std::vector<std::array<Index, 3>> clip_ears(std::span<const Vec2d> outline, double tolerance);

}  // namespace lambent
