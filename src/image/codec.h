#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// RGBA from the top row, not premultiplied: sRGB bytes, or linear floats for formats that hold them.
struct DecodedImage {
  int width = 0, height = 0;
  std::vector<std::uint8_t> bytes;
  std::vector<float> floats;
};

/// Decodes a file's bytes by their content. Throws `Error`, naming `name`, if they are no image or too large a one.
DecodedImage decode_image(std::string_view file_bytes, const std::string& name);

}  // namespace lambent
