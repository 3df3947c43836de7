#pragma once

#include "core/settings.h"
#include "transport/transport.h"

namespace lambent {

/// Where the power that first lands on the scene has gone, after 0 bounces, 1, and so on up to `bounces`. It is found
/// by shooting particles from the lights and the sky.
std::vector<EnergyLedger> shoot_ledger(const Transport& transport, int bounces);

/// Light that rays from the observers would seldom find, as samples for the guide. Particles from the lights find small
/// bright spots, and rays that graze the scene's edges find small openings, however wide the walls round them are.
std::vector<GuideSample> find_hidden_light(const Transport& transport, std::span<const Receiver> observers,
                                           std::size_t count);

}  // namespace lambent
