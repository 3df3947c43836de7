#pragma once

#include "scene/scene.h"

namespace lambent {

/// A closed, thin slab of glass is one pane, though light crosses two of its faces. This gives those faces the square
/// root of their transmittance.
void make_slabs_single_panes(Scene& scene);

}  // namespace lambent
