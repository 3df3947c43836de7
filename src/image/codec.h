#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/image.h"

namespace lambent {

/// RGBA from the top row, not premultiplied: sRGB bytes, or linear floats for formats that hold them.
struct DecodedImage {
  int width = 0, height = 0;
  std::vector<std::uint8_t> bytes;
  std::vector<float> floats;
};

/// Decodes a file's bytes by their content. Throws `Error`, naming `name`, if they are no image or too large a one.
DecodedImage decode_image(std::string_view file_bytes, const std::string& name);

std::string encode_png(const Bitmap& bitmap);
std::string encode_jpeg(const Bitmap& bitmap, int quality = 92);
/// Holds halves where they keep the image's values, and floats otherwise.
std::string encode_exr(const LinearImage& image);

enum class Align { left, centre, right };

struct TextStyle {
  int size = 16;  // In pixels.
  Srgb colour{255};
  Align align = Align::left;
};

/// Draws a line of UTF-8 with its baseline at `y`, clipped to the bitmap.
void draw_text(Bitmap& bitmap, const std::string& text, int x, int y, const TextStyle& style = {});

/// The first call to any function here loads OpenImageIO, which is slow. This one does only that.
void load_codec();

}  // namespace lambent
