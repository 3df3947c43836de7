#include "read/summary_rows.h"

#include <algorithm>
#include <map>

#include "read/text.h"

namespace lambent {

std::optional<Statistic> statistic_named_by(std::string_view cell) {
  using enum Statistic;
  static const std::map<std::string_view, Statistic> words{
      {"total", sum},     {"totals", sum},   {"subtotal", sum},    {"sum", sum},         {"summe", sum},
      {"gesamt", sum},    {"somme", sum},    {"suma", sum},        {"totale", sum},      {"average", mean},
      {"averages", mean}, {"avg", mean},     {"mean", mean},       {"mittelwert", mean}, {"moyenne", mean},
      {"promedio", mean}, {"min", minimum},  {"minimum", minimum}, {"max", maximum},     {"maximum", maximum},
      {"count", count},   {"median", other}, {"stdev", other},     {"deviation", other}};
  const std::string_view label = cell.substr(0, cell.find_last_not_of(":. ") + 1);
  const auto found = words.find(lower_case(label.substr(label.find_last_of(' ') + 1)));
  return found != words.end() ? std::optional(found->second) : std::nullopt;
}

void Tally::add(const PointNumbers& numbers) {
  if (count_ == 0) minima_ = maxima_ = numbers;
  ++count_;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    sums_[k] += numbers[k];
    minima_[k] = std::min(minima_[k], numbers[k]);
    maxima_[k] = std::max(maxima_[k], numbers[k]);
  }
}

bool Tally::is_summed_up_by(Statistic statistic, const PointNumbers& numbers, const PointNumbers& rounding) const {
  constexpr double summing_error = 1e-9;  // A spreadsheet may add in another order.
  if (count_ == 0 || statistic == Statistic::other) return false;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const double expected =
        std::array{sums_[k], sums_[k] / count_, minima_[k], maxima_[k], count_}[std::size_t(statistic)];
    if (std::abs(numbers[k] - expected) > rounding[k] + summing_error * (1 + std::abs(expected))) return false;
  }
  return true;
}

}  // namespace lambent
