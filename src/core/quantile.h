#pragma once

#include <algorithm>
#include <vector>

namespace lambent {

/// The value that this fraction of the values lie below, or `fallback` if there are none.
inline float quantile(std::vector<float> values, float fraction, float fallback) {
  if (values.empty()) return fallback;
  const auto at = values.begin() + std::ptrdiff_t(fraction * float(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// The median of the values above 0, or 1 if there are none.
inline float positive_median(std::vector<float> values) {
  std::erase_if(values, [](float value) { return !(value > 0); });
  return quantile(std::move(values), 0.5F, 1);
}

}  // namespace lambent
