#include <fmt/format.h>

#include "read/model.h"
#include "read/photometry.h"
#include "read/wording.h"

namespace lambent {
namespace {

enum Symmetry : std::uint8_t { none, about_axis, about_c0, about_c90, about_both };

/// One field to a line. Text fields may be empty, and numbers may have a decimal comma.
class Fields {
 public:
  explicit Fields(const Text& text) : text_(text), rest_(text.view()) {}

  void skip(std::size_t lines) {
    for (; lines > 0; --lines) take_line(rest_);
  }
  double number(double low, double high, std::string_view what) {
    last_ = trimmed(take_line(rest_));
    std::string digits(last_);
    std::ranges::replace(digits, ',', '.');
    const auto parsed = parse_number<double>(digits);
    const double value = parsed ? *parsed : text_.number(last_, what);
    if (value < low || value > high)
      fail(fmt::format("{} is {}, outside {:g} to {:g}. Check for a lost or added line.", what, value, low, high));
    return value;
  }
  std::size_t count(std::size_t low, std::size_t high, std::string_view what) {
    return std::size_t(number(double(low), double(high), what));
  }
  std::vector<float> angles(std::size_t size, double high, std::string_view what) {
    std::vector<float> result;
    while (result.size() < size) {
      const auto angle = float(number(0, high, what));
      if (!result.empty() && angle <= result.back())
        fail(fmt::format("{} is not above the one before. Check for a lost or added line.", what));
      result.push_back(angle);
    }
    return result;
  }
  [[noreturn]] void fail(std::string_view message) const { text_.fail(last_.data(), message); }

 private:
  const Text& text_;
  std::string_view rest_, last_;
};

}  // namespace

Photometry parse_eulumdat(const Text& text) {
  constexpr std::size_t most_lamp_sets = 100;
  Fields fields(text);
  fields.skip(2);  // The maker and the kind of source.
  const auto symmetry = Symmetry(fields.count(none, about_both, "the symmetry"));
  const std::size_t planes = fields.count(1, limits::photometry_values, "the count of C planes");
  fields.skip(1);
  const std::size_t rows = fields.count(2, limits::photometry_values, "the count of gamma angles");
  if (rows * planes > limits::photometry_values) fields.fail(over_limit(limits::photometry_values, "intensities"));
  fields.skip(17);  // Names, sizes and shares of flux.
  const double conversion = fields.number(0, 1e6, "the conversion factor");
  fields.skip(1);
  const std::size_t lamp_sets = fields.count(1, most_lamp_sets, "the count of lamp sets");
  fields.skip(2);
  // The sets are ways to equip the luminaire, of which the first is used. Its flux is that of all its lamps.
  const double factor = (conversion > 0 ? conversion : 1) * fields.number(0, 1e9, "the lamps' flux") / 1000;
  fields.skip(3 + 6 * (lamp_sets - 1) + 10);  // The rest of the sets, and the direct ratios.

  const std::vector<float> all_planes = fields.angles(planes, 360, "a C angle");
  Photometry table{fields.angles(rows, 180, "a gamma angle")};
  const std::array stored{planes, std::size_t(1), planes / 2 + 1, planes / 2 + 1, planes / 4 + 1};
  const std::size_t first = symmetry == about_c90 ? 3 * planes / 4 : 0;  // From C270 through C0 to C90.
  for (std::size_t k = 0; k < stored[symmetry]; ++k) {
    table.horizontal_degrees.push_back(all_planes[(first + k) % planes]);
    for (std::size_t row = 0; row < rows; ++row)
      table.candela.push_back(float(factor * std::max(0.0, fields.number(-1e9, 1e9, "an intensity"))));
  }
  return all_around(text, table, symmetry == about_c0 || symmetry == about_both,
                    symmetry == about_c90 || symmetry == about_both);
}

}  // namespace lambent
