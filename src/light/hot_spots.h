#pragma once

#include "light/guide.h"
#include "light/light_tree.h"

namespace lambent {

/// Where the lamps' light lands thickly, in a room of about this size.
std::vector<HotSpot> find_hot_spots(const Tracer& tracer, const LightTree& lights, float room_size);

}  // namespace lambent
