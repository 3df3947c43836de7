#pragma once

#include "scene/draft.h"

namespace lambent {

/// Lays a face again for each thing that its finish does and one material cannot: glass in its holes, and light from
/// its back. Coincident faces make one sheet, so the solver needs to know of neither. Material k is finish k's.
void add_layers(Scene& scene, std::span<const Finish> finishes);

/// Whether the polygon is only the glowing back of the next one, as `add_layers` lays it, and so no face of its own.
bool is_added_back(const Scene& scene, Index polygon);

}  // namespace lambent
