#pragma once

#include <array>

#include "core/vec.h"

namespace lambent {

/// A noisy value of a logarithm at a place in the unit disc.
struct Observation {
  glm::dvec2 place;
  double value, variance;
};

constexpr std::size_t kriged_observations = 28;

/// The value at the disc's centre. It takes the field to be a cubic plus random bumps of about this width. Their height
/// is learned from the observations, and the variance includes what they and its doubt may hide.
Observation krige(const std::array<Observation, kriged_observations>& around, double bump_width);

}  // namespace lambent
