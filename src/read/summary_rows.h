#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

/// Telling a spreadsheet's totals and averages from the points above them. The label alone does not tell, since a
/// point may be Max's desk, and nor do the numbers, since one may lie at the centre of the others.
namespace lambent {

/// `other` is one that cannot be checked, such as a standard deviation.
enum class Statistic : std::uint8_t { sum, mean, minimum, maximum, count, other };

/// The statistic that a cell's last word names, as in "Average" or "North total:".
std::optional<Statistic> statistic_named_by(std::string_view cell);

/// A row's x, y, z, nx, ny and nz.
using PointNumbers = std::array<double, 6>;

/// The statistics of a run of points.
class Tally {
 public:
  void add(const PointNumbers& numbers);
  /// Whether each number is that statistic of its column, to within its `rounding`.
  bool is_summed_up_by(Statistic statistic, const PointNumbers& numbers, const PointNumbers& rounding) const;

 private:
  double count_ = 0;
  PointNumbers sums_{}, minima_{}, maxima_{};
};

}  // namespace lambent
