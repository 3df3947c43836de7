#pragma once

#include "render/tile.h"

namespace lambent {

constexpr int pixels_per_tile = tile_size * tile_size, samples_per_tile = pixels_per_tile * samples_per_pixel;

/// A tile's depth buffer. A pixel's samples lie side by side, to be handled as one vector.
struct Samples {
  alignas(64) float nearness[pixels_per_tile][samples_per_pixel];
  alignas(64) Index seen[pixels_per_tile][samples_per_pixel];
};

void clear(Samples& samples);

/// Marks with `id` the samples at which the triangle is the nearest so far. `nearest` bounds its nearness, which
/// rounding could otherwise overstate for a triangle seen nearly edge on.
void draw(Samples& samples, const ScreenTriangle& triangle, float nearest, PixelRange pixels, Index id);

/// The samples of one pixel that `draw` would mark, but that a sample on an edge goes to one triangle only.
SampleMask visible_samples(const Samples& samples, const ScreenTriangle& triangle, int x, int y);

float least_nearness(const Samples& samples);

/// Groups each pixel's samples by what they see, and returns the number of fragments.
std::size_t resolve(const Samples& samples, int width, int height, Fragment* fragments);

}  // namespace lambent
