#include "write/texture_file.h"

#include <fmt/format.h>
#include <png.h>

#include "core/error.h"

namespace lambent {

std::string texture_file(const Texture& texture) {
  if (!texture.file_bytes.empty()) return texture.file_bytes;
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
