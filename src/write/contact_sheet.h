#pragma once

#include <span>
#include <string>

#include "image/image.h"

namespace lambent {

/// One stage of a solve: its labels over its pictures, which all have one size.
struct SheetColumn {
  std::string heading, caption;
  Bitmap shaded, wireframe, error;
};

/// The stages of one method, side by side.
struct SheetBand {
  std::string heading;
  std::vector<SheetColumn> columns;
};

/// The bands, one under another, and `footnote` beside the error maps' colour scale. There must be a column.
Bitmap contact_sheet(std::span<const SheetBand> bands, const std::string& footnote);

}  // namespace lambent
