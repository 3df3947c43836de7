#pragma once

#include "scene/draft.h"

namespace lambent {

/// Of a model's surface for which no colour was chosen: white paint, and Blender's default.
constexpr float unpainted_reflectance = 0.8F;

/// Gives that reflectance to the nominal finishes that are pure white, texture and vertex colours included. A closed
/// room of them would absorb nothing, and have no solution. Material k is finish k's.
void paint_pure_whites(Scene& scene, std::span<const Finish> finishes);

}  // namespace lambent
