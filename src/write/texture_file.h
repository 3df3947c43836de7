#pragma once

#include "image/image.h"
#include "scene/texture.h"

namespace lambent {

/// The texture as a PNG or a JPEG: the original file, less its EXIF data, if it is one.
std::string texture_file(const Texture& texture);

inline std::string media_type_of(std::string_view file) {
  return file.starts_with("\x89PNG") ? "image/png" : "image/jpeg";
}

/// The number that both OpenGL and glTF give to a way of wrapping.
inline int gl_wrap(Wrap wrap) { return wrap == Wrap::repeat ? 0x2901 : (wrap == Wrap::clamp ? 0x812F : 0x8370); }

/// An opaque texture.
Texture texture_from(const Bitmap& bitmap);

}  // namespace lambent
