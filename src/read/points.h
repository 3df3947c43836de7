#pragma once

#include <vector>

#include "core/vec.h"
#include "read/text.h"

namespace lambent {

constexpr std::size_t most_points_bytes = std::size_t(256) << 20;

/// A table with the columns x, y, z, nx, ny and nz, among any others.
struct PointTable {
  struct Row {
    /// As in the file, but with a decimal point in the six. Empty cells at the end may be missing.
    std::vector<std::string> cells;
    Vec3d position, normal;  // The normal is of unit length.
  };
  std::vector<std::string> header;  // The six are spelt as above, unless they name a unit.
  std::vector<Row> rows;
  std::optional<double> metres;       // The positions' unit, if a heading such as "x (mm)" names one.
  std::vector<std::string> warnings;  // Of rows that are labelled as a total or an average, and of lost letters.
};

/// Takes commas, semicolons, tabs or bars between cells, and decimal points or commas. Skips empty rows, totals,
/// averages and whatever stands above the header. With no header, takes Radiance's six numbers a line. Throws `Error`.
PointTable parse_points(const Text& text);

}  // namespace lambent
