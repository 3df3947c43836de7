#pragma once

#include <algorithm>
#include <vector>

namespace lambent {

/// The median of the values above 0, or 1 if there are none.
inline float positive_median(std::vector<float> values) {
  std::erase_if(values, [](float value) { return !(value > 0); });
  if (values.empty()) return 1;
  const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace lambent
