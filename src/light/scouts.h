#pragma once

#include "light/sources.h"

namespace lambent {

/// Gives the place where walk k of n starts, which is somewhere that viewers see.
using WalkStart = std::function<Hit(std::size_t k, std::size_t n)>;

/// Sends rays from what viewers see, to learn where gathering rays are worth aiming in a room of about this size. It
/// adds the windows and patches of sun that they find to the hot spots, or drops all spots if aiming gains too little.
///
/// Returns the variance, over the mean squared, of the light that one ray then finds in one bounce.
float scout_hot_spots(Sources& sources, const WalkStart& start, float room_size);

}  // namespace lambent
