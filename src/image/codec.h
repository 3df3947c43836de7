#pragma once

#include <functional>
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

/// A picture that is made some rows at a time, so that a large one is never held whole.
template <class Pixel>
struct Strips {
  int width, height;
  /// The strip that starts at this row, which is 0 or follows the last strip. It must last until the next call.
  std::function<const Raster<Pixel>&(int top)> from;
};

/// Takes some of a file's bytes, which may replace earlier ones.
using ByteSink = std::function<void(std::string_view bytes, std::size_t offset)>;

constexpr int usual_jpeg_quality = 92;

void write_png(const Strips<Srgb>& strips, const ByteSink& sink);
void write_jpeg(const Strips<Srgb>& strips, const ByteSink& sink, int quality = usual_jpeg_quality);
/// Holds halves where they keep every strip's values, and floats otherwise.
void write_exr(const Strips<Rgb>& strips, const ByteSink& sink);

/// The same for a whole picture, in memory.
std::string encode_png(const Bitmap& bitmap);
std::string encode_jpeg(const Bitmap& bitmap, int quality = usual_jpeg_quality);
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
