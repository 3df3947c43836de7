#include "transport/luminance_regions.h"

#include <numeric>

#include "core/parallel.h"
#include "transport/tuning.h"

namespace lambent {
namespace {

struct Divider {
  struct Sums {
    double total;
    float brightest;
  };

  glm::ivec2 size;
  std::vector<float> values;
  double negligible = 0;
  std::vector<LuminanceRegion> regions;

  Sums divide(glm::ivec2 low, glm::ivec2 high) {
    const glm::ivec2 extent = high - low;
    const std::size_t first = regions.size();
    Sums sums{};
    if (extent == glm::ivec2(1)) {
      const float value = values[std::size_t(low.y) * size.x + low.x];
      sums = {value, value};
    } else {
      const int axis = int(extent.y > extent.x);
      glm::ivec2 end = high, start = low;
      end[axis] = start[axis] = low[axis] + extent[axis] / 2;
      const Sums a = divide(low, end), b = divide(start, high);
      sums = {a.total + b.total, std::max(a.brightest, b.brightest)};
    }
    const auto mean = float(sums.total / (double(extent.x) * extent.y));
    if (mean > 0 && (sums.brightest <= tuned::region_contrast * mean || sums.total < negligible)) {
      regions.resize(first);
      regions.push_back({Vec2(low) / Vec2(size), Vec2(high) / Vec2(size), mean});
    }
    return sums;
  }
};

}  // namespace

std::vector<LuminanceRegion> divide_by_luminance(glm::ivec2 size, const std::function<float(int, int)>& value) {
  Divider divider{size, std::vector<float>(std::size_t(size.x) * size.y)};
  parallel_for(divider.values.size(), 16384,
               [&](std::size_t k) { divider.values[k] = value(int(k % size.x), int(k / size.x)); });
  // Uneven regions this faint add little noise, and the bound keeps a starry texture from making millions.
  constexpr double negligible_share = 1.0 / 4096;
  divider.negligible = negligible_share * std::reduce(divider.values.begin(), divider.values.end(), 0.0);
  divider.divide({0, 0}, size);
  return std::move(divider.regions);
}

}  // namespace lambent
