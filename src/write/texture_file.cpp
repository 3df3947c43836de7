#include "write/texture_file.h"

#include <fmt/format.h>
#include <png.h>

#include "core/error.h"

namespace lambent {
namespace {

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const char byte : bytes) value = value << 8 | std::uint8_t(byte);
  return value;
}

/// Browsers turn an image as its EXIF data says, while uvs refer to its pixels as they are stored.
std::string without_exif(std::string_view file) {
  constexpr std::size_t png_signature = 8, chunk_frame = 12, marker = 2;
  const bool is_png = media_type_of(file) == "image/png";
  std::string kept;
  const auto take = [&](std::size_t size, bool keep) {
    if (keep) kept += file.substr(0, size);
    file.remove_prefix(std::min(size, file.size()));
  };
  take(is_png ? png_signature : marker, true);
  while (is_png && file.size() >= chunk_frame)
    take(chunk_frame + big_endian(file.substr(0, 4)), file.substr(4, 4) != "eXIf");
  // A JPEG's segments have lengths up to its first scan. EXIF is in APP1, and any marker may follow fill bytes.
  while (!is_png && file.size() >= 2 * marker && file[0] == '\xFF' && file[1] != '\xDA')
    take(file[1] == '\xFF' ? 1 : marker + big_endian(file.substr(marker, 2)), file[1] != '\xE1');
  return kept.append(file);
}

}  // namespace

std::string texture_file(const Texture& texture) {
  if (!texture.file_bytes.empty()) return without_exif(texture.file_bytes);
  // With libpng, an export need not wait for OpenImageIO to load.
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(texture.width),
                  .height = png_uint_32(texture.height),
                  .format = PNG_FORMAT_RGBA,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, 0);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, texture.texels.data(), 0, nullptr) == 0)
    throw Error(fmt::format("Cannot encode a {} x {} texture: {}", texture.width, texture.height, image.message));
  return file.substr(0, size);
}

Texture texture_from(const Bitmap& bitmap) {
  Texture texture{bitmap.width, bitmap.height};
  texture.texels.reserve(4 * bitmap.pixels.size());
  for (const Srgb& pixel : bitmap.pixels) texture.texels.insert(texture.texels.end(), {pixel.r, pixel.g, pixel.b, 255});
  return texture;
}

}  // namespace lambent
