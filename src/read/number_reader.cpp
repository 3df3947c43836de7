#include "read/number_reader.h"

#include <fmt/format.h>

#include <algorithm>

namespace lambent {

void NumberReader::skip(std::size_t fields) {
  for (; fields > 0; --fields) last_ = take_field_(rest_);
}

double NumberReader::next(std::string_view what) {
  skip(1);
  if (const auto value = parse_number<double>(last_)) return *value;
  std::string with_point(last_);
  std::ranges::replace(with_point, ',', '.');
  if (const auto value = parse_number<double>(with_point)) return *value;
  return text_.number(last_, what);  // Fails, and says why.
}

double NumberReader::within(double low, double high, std::string_view what) {
  const double value = next(what);
  if (value < low || value > high)
    fail(fmt::format("{} is {}, outside {:g} to {:g}. {}", what, value, low, high, remedy_));
  return value;
}

std::size_t NumberReader::count(std::size_t low, std::size_t high, std::string_view what) {
  const double value = within(double(low), double(high), what);
  if (value != std::floor(value)) fail(fmt::format("{} is {}, not a whole number. {}", what, value, remedy_));
  return std::size_t(value);
}

std::vector<float> NumberReader::rising_angles(std::size_t size, double low, double high, std::string_view what) {
  std::vector<float> angles;
  while (angles.size() < size) {
    const auto angle = float(within(low, high, what));
    if (!angles.empty() && angle <= angles.back())
      fail(fmt::format("{} is not above the one before. {}", what, remedy_));
    angles.push_back(angle);
  }
  return angles;
}

bool NumberReader::takes_a_number() {
  skip(1);
  return parse_number<double>(last_).has_value();
}

}  // namespace lambent
