#pragma once

#include "core/table.h"
#include "scene/surface.h"

namespace lambent {

/// One side of an element. Each has its own light.
enum class Face : Index {};

constexpr Face face_of(Index element, int side) { return Face(2 * element + Index(side)); }
constexpr Index element_of(Face face) { return Index(face) / 2; }
constexpr int side_of(Face face) { return int(Index(face) % 2); }

}  // namespace lambent
