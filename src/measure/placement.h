#pragma once

#include "transport/receiver.h"

namespace lambent {

/// Where to measure for a point with a unit normal. One that lies on a surface, or within half a millimetre of it, is
/// put just clear of the side that it faces. If it faces along the surface, it takes the front side, unless only the
/// back is inside `bounds`.
Receiver place_receiver(const Tracer& tracer, const Box& bounds, Vec3 position, Vec3 normal);

}  // namespace lambent
