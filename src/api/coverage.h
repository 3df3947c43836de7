#pragma once

#include "refine/solution.h"

namespace lambent::api {

/// The largest share of a view that falls on faces which the solution left unlit. The views are its scene's cameras'
/// or, for `Coverage::anywhere`, all round each camera and each frame of the path.
double unlit_share(const lambent::Solution& solution, Coverage coverage);

}  // namespace lambent::api
