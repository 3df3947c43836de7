#pragma once

#include "read/library.h"

namespace lambent {

Texture load_texture(const TextureSource& source);

/// Fills the sky's map from a latitude-longitude image.
void load_sky_map(const Path& file, Sky& sky);

}  // namespace lambent
