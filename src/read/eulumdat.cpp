#include <array>

#include "read/number_reader.h"
#include "read/photometry.h"
#include "read/wording.h"

namespace lambent {
namespace {

enum Symmetry : std::uint8_t { none, about_axis, about_c0, about_c90, about_both };

/// One field to a line. Text fields may be empty.
std::string_view take_field(std::string_view& rest) { return trimmed(take_line(rest)); }

}  // namespace

Photometry parse_eulumdat(const Text& text) {
  constexpr std::size_t most_lamp_sets = 100;
  NumberReader fields(text, text.view(), take_field, "Check for a lost or added line.");
  fields.skip(2);  // The maker and the kind of source.
  const auto symmetry = Symmetry(fields.count(none, about_both, "the symmetry"));
  const std::size_t planes = fields.count(1, limits::photometry_values, "the count of C planes");
  fields.skip(1);
  const std::size_t rows = fields.count(2, limits::photometry_values, "the count of gamma angles");
  if (rows * planes > limits::photometry_values) fields.fail(over_limit(limits::photometry_values, "intensities"));
  fields.skip(17);  // Names, sizes and shares of flux.
  const double conversion = fields.within(0, 1e6, "the conversion factor");
  fields.skip(1);
  const std::size_t lamp_sets = fields.count(1, most_lamp_sets, "the count of lamp sets");
  fields.skip(2);
  // The sets are ways to equip the luminaire, of which the first is used. Its flux is that of all its lamps.
  const double factor = (conversion > 0 ? conversion : 1) * fields.within(0, 1e9, "the lamps' flux") / 1000;
  fields.skip(3 + 6 * (lamp_sets - 1) + 10);  // The rest of the sets, and the direct ratios.

  const std::vector<float> all_planes = fields.rising_angles(planes, 0, 360, "a C angle");
  Photometry table{fields.rising_angles(rows, 0, 180, "a gamma angle")};
  const std::array stored{planes, std::size_t(1), planes / 2 + 1, planes / 2 + 1, planes / 4 + 1};
  const std::size_t first = symmetry == about_c90 ? 3 * planes / 4 : 0;  // From C270 through C0 to C90.
  for (std::size_t k = 0; k < stored[symmetry]; ++k) {
    table.horizontal_degrees.push_back(all_planes[(first + k) % planes]);
    for (std::size_t row = 0; row < rows; ++row)
      table.candela.push_back(float(factor * std::max(0.0, fields.within(-1e9, 1e9, "an intensity"))));
  }
  return all_around(text, table, symmetry == about_c0 || symmetry == about_both,
                    symmetry == about_c90 || symmetry == about_both);
}

}  // namespace lambent
