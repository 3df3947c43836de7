#include "image/codec.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/error.h"
#include "image/module.h"

namespace lambent {
namespace {

/// The module lies beside the binary that holds this code. A bare name would do, but for the sanitizers, whose
/// `dlopen` ignores the caller's RUNPATH.
const Codec* open_module() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&open_module), &self);
  const auto path = std::filesystem::absolute(self.dli_fname).replace_filename(LAMBENT_CODEC_MODULE);
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) throw Error(fmt::format("cannot load image support ({}); reinstall Lambent", dlerror()));
  return static_cast<const Codec*>(dlsym(module, "lambent_codec"));
}

const Codec& codec() {
  static const Codec* const loaded = open_module();
  return *loaded;
}

template <class Pixel, class Write>
std::string encode(const Raster<Pixel>& picture, const Write& write) {
  std::string file;
  write(Strips<Pixel>{picture.width, picture.height, [&](int) -> const Raster<Pixel>& { return picture; }},
        [&](std::string_view bytes, std::size_t offset) {
          file.resize(std::max(file.size(), offset));
          file.replace(offset, bytes.size(), bytes);
        });
  return file;
}

}  // namespace

DecodedImage decode_image(std::string_view file_bytes, const std::string& name) {
  return codec().decode_image(file_bytes, name);
}

void write_png(const Strips<Srgb>& strips, const ByteSink& sink) { codec().write_png(strips, sink); }
void write_jpeg(const Strips<Srgb>& strips, const ByteSink& sink, int quality) {
  codec().write_jpeg(strips, sink, quality);
}
void write_exr(const Strips<Rgb>& strips, const ByteSink& sink) { codec().write_exr(strips, sink); }

std::string encode_png(const Bitmap& bitmap) { return encode(bitmap, write_png); }
std::string encode_jpeg(const Bitmap& bitmap, int quality) {
  return encode(bitmap, [&](const Strips<Srgb>& strips, const ByteSink& sink) { write_jpeg(strips, sink, quality); });
}
std::string encode_exr(const LinearImage& image) { return encode(image, write_exr); }

void draw_text(Bitmap& bitmap, const std::string& text, int x, int y, const TextStyle& style) {
  codec().draw_text(bitmap, text, x, y, style);
}

void load_codec() { codec(); }

}  // namespace lambent
