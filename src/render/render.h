#pragma once

#include <span>

#include "image/image.h"
#include "refine/solution.h"

namespace lambent {

enum class Quantity { radiance, irradiance };

struct RenderOptions {
  int width = 0, height = 0;
  bool flat = false;  ///< One irradiance for each element, in place of Gouraud shading.
  Quantity quantity = Quantity::radiance;
};

/// Each pixel is the mean over its square.
LinearImage render(const Solution& solution, const Camera& camera, const RenderOptions& options);

/// One factor on radiance for all these views. It depends on the shape of the image but not on its size.
float automatic_exposure(const Solution& solution, std::span<const Camera> cameras, int width, int height);

/// Line colours, in linear display values.
constexpr Rgb patch_line_colour{0.9F, 0.25F, 0.01F}, element_line_colour{0.01F, 0.06F, 0.2F};

/// Draws the borders of patches and elements over a render that will be shown at `exposure`.
void draw_wireframe(LinearImage& image, const Solution& solution, const Camera& camera, float exposure);

}  // namespace lambent
