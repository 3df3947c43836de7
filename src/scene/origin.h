#pragma once

#include "scene/draft.h"

namespace lambent {

/// A round point near the detail that the cameras see, so that floats are finest there. Zero if that is near enough.
Vec3d choose_origin(const Draft& draft);

}  // namespace lambent
