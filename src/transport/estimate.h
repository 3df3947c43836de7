#pragma once

#include <cmath>

namespace lambent {

/// A value with the variance of its noise.
struct Estimate {
  double value = 0, variance = 0;

  double deviation() const { return std::sqrt(variance); }
  Estimate& operator+=(const Estimate& other) { return *this = {value + other.value, variance + other.variance}; }
};

}  // namespace lambent
