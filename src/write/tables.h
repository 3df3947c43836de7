#pragma once

#include "measure/grid.h"
#include "measure/view_factors.h"

namespace lambent {

/// One line of CSV. A cell that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(std::span<const std::string> cells);

/// Six significant digits.
std::string measured_text(double value);

/// A row for each grid: its minimum, mean, maximum and uniformity, and its daylight factors if it has any.
std::string grid_summary_csv(std::span<const WorkPlane> planes);

/// A row for each point of each grid, in the scene file's units and axes.
std::string grid_points_csv(const Scene& scene, std::span<const WorkPlane> planes);

/// The objects' names, made unique: one that is empty becomes "object 3", and one that is taken "wall (2)".
std::vector<std::string> column_names(const Scene& scene);

std::string view_factors_csv(const Scene& scene, const ViewFactors& matrix);

}  // namespace lambent
