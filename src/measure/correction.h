#pragma once

#include "measure/strata.h"

namespace lambent {

/// Of the variance allowed to a point. Its gather has the rest.
constexpr double most_correction_share = 0.8;

/// What each viewer's gather lacks because the stored light is not exact. That error is measured without bias at sites,
/// for as long as they lower a viewer's variance more cheaply than its gather's rays would. A viewer gives up if it
/// would need more than `site_limit` as its own share. `points_left` counts the viewers and those still to come.
std::vector<Integral> measure_corrections(const Meter& meter, std::span<const Viewer> viewers, SiteRecords& records,
                                          double site_limit, std::size_t points_left,
                                          const std::function<void()>& between_rounds);

}  // namespace lambent
