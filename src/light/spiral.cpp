#include "light/spiral.h"

#include <array>
#include <vector>

namespace lambent {
namespace {

// The points in a sector rise by about the square root of 2 from one spiral to the next.
constexpr std::array<int, 20> sector_sizes{1,  2,  3,  4,   6,   8,   11,  16,  23,  32,
                                           45, 64, 91, 128, 181, 256, 362, 512, 724, 1024};

std::vector<Spoke> make_spiral(int sector_size) {
  constexpr double golden_angle = 2 * std::numbers::pi / (std::numbers::phi * std::numbers::phi);
  const std::ptrdiff_t row_size = std::ptrdiff_t(sectors_across) * sector_size;
  std::vector<Spoke> spokes(sectors_across * row_size);
  for (std::size_t k = 0; k < spokes.size(); ++k)
    spokes[k] = {{std::cos(golden_angle * double(k)), std::sin(golden_angle * double(k))}, float(k)};
  const auto along = [](int axis) {
    return [axis](const Spoke& spoke) {
      return spoke.heading[axis] * std::abs(spoke.heading[axis]) * (spoke.rank + 0.5F);
    };
  };
  std::ranges::sort(spokes, {}, along(1));
  for (auto row = spokes.begin(); row != spokes.end(); row += row_size)
    std::ranges::sort(row, row + row_size, {}, along(0));
  return spokes;
}

}  // namespace

std::span<const Spoke> spiral(float count) {
  static const auto spirals = [] {
    std::array<std::vector<Spoke>, sector_sizes.size()> all;
    std::ranges::transform(sector_sizes, all.begin(), make_spiral);
    return all;
  }();
  constexpr float halfway = 1.19F;
  return *std::find_if(spirals.begin(), spirals.end() - 1,
                       [&](const auto& spokes) { return halfway * float(spokes.size()) >= count; });
}

}  // namespace lambent
