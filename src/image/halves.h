#pragma once

#include <cstdint>
#include <span>

namespace lambent {

/// Halves overflow above 65504. They also lose digits below 2^-14, which matters if much of an image is that dim.
bool fit_halves(std::span<const float> values);

/// Rounds values that fit to the nearest half, several times faster than OpenImageIO does.
void to_halves(std::span<const float> values, std::uint16_t* halves);

}  // namespace lambent
