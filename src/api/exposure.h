#pragma once

#include "lambent/pictures.h"
#include "render/render.h"

namespace lambent::api {

/// The factor on radiance. `meter` gives the automatic one, and is called only if that is wanted.
float exposure_factor(const Exposure& exposure, const std::function<float()>& meter);
/// The same for these cameras, at the scene's image size.
float exposure_factor(const Exposure& exposure, const Renderer& renderer, const lambent::Scene& scene,
                      std::span<const lambent::Camera> cameras);

}  // namespace lambent::api
