#pragma once

#include <functional>

#include "scene/texture.h"

namespace lambent {

/// A texture of the same size and wrapping, with `texel_at(uv)` as its linear colour and alpha, from 0 to 1.
/// That is called from several threads.
Texture painted_like(const Texture& like, const std::function<glm::vec4(Vec2)>& texel_at);

}  // namespace lambent
