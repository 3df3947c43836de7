#pragma once

#include "image/image.h"

namespace lambent {

/// Each pixel's relative error against a noisy reference of the same size, in all three channels. Differences that the
/// noise can explain are averaged with their neighbours; those that stand out from it stay sharp.
LinearImage error_map(const LinearImage& picture, const LinearImage& reference);

}  // namespace lambent
