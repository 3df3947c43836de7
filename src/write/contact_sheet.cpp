#include "write/contact_sheet.h"

#include "image/codec.h"
#include "render/false_colour.h"

namespace lambent {
namespace {

// In pixels.
constexpr int margin = 20, gap = 6;
constexpr int band_heading_height = 34, labels_height = 48, footer_height = 30;
constexpr int scale_width = 160, scale_height = 12;
constexpr int narrowest_column = 260, narrowest_sheet = 560;  // Room for a caption, and for the footnote.

// The colours of pages/common/theme.css.
constexpr Srgb paper{0x13, 0x12, 0x10};
constexpr TextStyle band_style{19, {0xff, 0xb8, 0x4d}}, heading_style{16, {0xf2, 0xed, 0xe4}},
    caption_style{13, {0xb0, 0xa8, 0x99}};

void draw_footer(Bitmap& sheet, int top, const std::string& footnote) {
  for (int y = 0; y < scale_height; ++y)
    for (int x = 0; x < scale_width; ++x) sheet.at(margin + x, top + y) = false_colour(float(x) / (scale_width - 1));
  draw_text(sheet, footnote, margin + scale_width + 2 * gap, top + scale_height - 1, caption_style);
}

}  // namespace

Bitmap contact_sheet(std::span<const SheetBand> bands, const std::string& footnote) {
  const Bitmap& example = bands[0].columns[0].shaded;
  const int column_step = std::max(example.width, narrowest_column) + gap, row_step = example.height + gap;
  const int band_height = band_heading_height + labels_height + 3 * row_step + margin - gap;
  int columns = 0;
  for (const SheetBand& band : bands) columns = std::max(columns, int(band.columns.size()));
  Bitmap sheet(std::max(2 * margin + columns * column_step - gap, narrowest_sheet),
               margin + int(bands.size()) * band_height + footer_height, paper);

  int top = margin;
  for (const SheetBand& band : bands) {
    draw_text(sheet, band.heading, margin, top + band_style.size, band_style);
    const int labels = top + band_heading_height;
    for (int left = margin; const SheetColumn& column : band.columns) {
      draw_text(sheet, column.heading, left, labels + heading_style.size, heading_style);
      draw_text(sheet, column.caption, left, labels + labels_height - 2 * gap, caption_style);
      for (int row = 0; const Bitmap* picture : {&column.shaded, &column.wireframe, &column.error})
        sheet.paste(*picture, left, labels + labels_height + row++ * row_step);
      left += column_step;
    }
    top += band_height;
  }
  draw_footer(sheet, top, footnote);
  return sheet;
}

}  // namespace lambent
