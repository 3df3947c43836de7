#pragma once

#include <string>

#include "scene/scene.h"

namespace lambent {

/// What a scene holds and what is wrong with it, its notes included, as lines of text for a person.
std::string describe(const Scene& scene);

}  // namespace lambent
