#include "image/module.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imagebuf.h>
#include <OpenImageIO/imagebufalgo.h>
#include <OpenImageIO/imageio.h>
#include <webp/decode.h>

#include "core/error.h"
#include "image/halves.h"

namespace lambent {
namespace {

constexpr std::uint64_t most_pixels = std::uint64_t(16384) * 16384;

struct Signature {
  std::string_view start;
  const char* format;
};

/// Only formats that hold their own pixels. Left to guess, OpenImageIO would try video readers, which follow links.
constexpr Signature signatures[] = {
    {"\x89PNG", "png"}, {"\xff\xd8\xff", "jpeg"}, {"v/1\x01", "openexr"}, {"#?", "hdr"},   {"BM", "bmp"},
    {"II*", "tiff"},    {"MM", "tiff"},           {"GIF8", "gif"},        {"DDS ", "dds"}, {"", "targa"}};

template <class Channel>
void divide_by_alpha(std::vector<Channel>& rgba, Channel opaque) {
  for (std::size_t k = 0; k < rgba.size(); k += 4) {
    if (!(rgba[k + 3] > 0 && rgba[k + 3] < opaque)) continue;
    for (Channel& value : std::span(&rgba[k], 3)) {
      const float whole = float(value) * float(opaque) / float(rgba[k + 3]);
      value = Channel(std::is_integral_v<Channel> ? std::min(whole + 0.5F, float(opaque)) : whole);
    }
  }
}

template <class Channel>
std::vector<Channel> read_rgba(OIIO::ImageInput& input, Channel opaque, const std::string& name) {
  const OIIO::ImageSpec& spec = input.spec();
  const int channels = std::min(spec.nchannels, 4);
  std::vector<Channel> rgba(spec.image_pixels() * 4, opaque);
  if (!input.read_image(0, 0, 0, channels, OIIO::TypeDescFromC<Channel>::value(), rgba.data(), 4 * sizeof(Channel)))
    throw Error(name + ": the image is damaged (" + input.geterror() + "); save it again");
  for (Channel* pixel = rgba.data(); channels < 3 && pixel != rgba.data() + rgba.size(); pixel += 4) {
    pixel[3] = pixel[1];
    pixel[1] = pixel[2] = pixel[0];
  }
  // Of these formats, only EXR and some TIFFs store colour that is multiplied by alpha.
  const std::string_view format = input.format_name();
  if ((format == "openexr" || format == "tiff") && spec.alpha_channel == channels - 1 &&
      spec.get_int_attribute("oiio:UnassociatedAlpha") == 0)
    divide_by_alpha(rgba, opaque);
  return rgba;
}

[[noreturn]] void refuse_format(const std::string& name) {
  throw Error(name + ": not an image that can be read; use PNG, JPEG, TIFF, TGA, BMP, WebP, EXR or HDR");
}

/// OpenImageIO 2.4 multiplies WebP's colour by its alpha, whatever it is asked, and that cannot be undone at alpha 0.
DecodedImage decode_webp(std::string_view file_bytes, const std::string& name) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(file_bytes.data());
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data, file_bytes.size(), &features) != VP8_STATUS_OK) refuse_format(name);
  if (features.has_animation != 0) throw Error(name + ": the image is an animation; save one frame of it");
  DecodedImage image{features.width, features.height};  // A still WebP is at most 16384 pixels a side.
  image.bytes.resize(4 * std::size_t(image.width) * image.height);
  if (WebPDecodeRGBAInto(data, file_bytes.size(), image.bytes.data(), image.bytes.size(), 4 * image.width) == nullptr)
    throw Error(name + ": the image is damaged; save it again");
  return image;
}

DecodedImage decode(std::string_view file_bytes, const std::string& name) {
  if (file_bytes.starts_with("RIFF")) return decode_webp(file_bytes, name);
  const char* format = std::ranges::find_if(signatures, [&](const Signature& signature) {
                         return file_bytes.starts_with(signature.start);
                       })->format;
  // On a PNG with no last chunk, OpenImageIO's reader prints to standard error and leaks.
  if (format == std::string_view("png") && file_bytes.rfind("IEND") == std::string_view::npos)
    throw Error(name + ": the image is cut off; copy or save it again");
  OIIO::Filesystem::IOMemReader reader(OIIO::cspan<unsigned char>(
      reinterpret_cast<const unsigned char*>(file_bytes.data()), std::ptrdiff_t(file_bytes.size())));
  OIIO::ImageSpec config, spec;
  config["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::create(format);
  if (!input || !input->set_ioproxy(&reader) || !input->open(std::string("image.") + format, spec, config) ||
      spec.width < 1 || spec.height < 1 || spec.depth != 1 || spec.nchannels < 1) {
    input ? input->geterror() : OIIO::geterror();  // OpenImageIO prints errors that nobody has collected.
    refuse_format(name);
  }
  if (spec.image_pixels() > most_pixels)
    throw Error(name + ": the image has more than 16384 x 16384 pixels; scale it down");
  if (spec.format.is_floating_point()) return {spec.width, spec.height, {}, read_rgba(*input, 1.F, name)};
  return {spec.width, spec.height, read_rgba<std::uint8_t>(*input, 255, name), {}};
}

/// Passes bytes on to a sink. What that throws must not pass through the C libraries, so it is kept for later.
class SinkWriter : public OIIO::Filesystem::IOProxy {
 public:
  explicit SinkWriter(const ByteSink& sink) : IOProxy("", Write), sink_(sink) {}
  const char* proxytype() const override { return "sink"; }
  std::size_t size() const override { return size_; }
  std::size_t write(const void* data, std::size_t size) override {
    m_pos += std::int64_t(pwrite(data, size, m_pos));
    return size;
  }
  std::size_t pwrite(const void* data, std::size_t size, std::int64_t offset) override {
    size_ = std::max(size_, offset + size);
    try {
      if (!failure_) sink_({static_cast<const char*>(data), size}, offset);
    } catch (...) {
      failure_ = std::current_exception();
    }
    return size;
  }
  void throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  const ByteSink& sink_;
  std::size_t size_ = 0;
  std::exception_ptr failure_;
};

/// One file, written from its top row down.
class Encoder {
 public:
  Encoder(const char* format, OIIO::ImageSpec spec, const ByteSink& sink)
      : writer_(sink), output_(OIIO::ImageOutput::create(format)) {
    if (!output_) throw Error(OIIO::geterror());
    spec["DateTime"] = "";  // The same picture gives the same file.
    output_->threads(1);
    check(output_->set_ioproxy(&writer_) && output_->open(std::string("image.") + format, spec));
  }

  /// In the file's own type. The last rows close it.
  void add(int rows, const void* pixels) {
    check(output_->write_scanlines(top, top + rows, 0, output_->spec().format, pixels));
    top += rows;
    if (top == output_->spec().height) check(output_->close());
  }

  int top = 0;

 private:
  void check(bool worked) const {
    const std::string cause = worked ? "" : output_->geterror();
    writer_.throw_any_failure();
    if (!worked) throw Error("cannot encode an image: " + cause);
  }

  SinkWriter writer_;
  std::unique_ptr<OIIO::ImageOutput> output_;
};

template <class Pixel>
void encode(const char* format, const OIIO::ImageSpec& spec, const Strips<Pixel>& strips, const ByteSink& sink) {
  for (Encoder encoder(format, spec, sink); encoder.top < strips.height;) {
    const Raster<Pixel>& strip = strips.from(encoder.top);
    encoder.add(strip.height, strip.pixels.data());
  }
}

OIIO::ImageSpec bitmap_spec(int width, int height) {
  OIIO::ImageSpec spec(width, height, 3, OIIO::TypeUInt8);
  spec["oiio:ColorSpace"] = "sRGB";
  return spec;
}

void png(const Strips<Srgb>& strips, const ByteSink& sink) {
  constexpr int up_filter = 32;  // With run lengths, several times faster than the default for a slightly larger file.
  OIIO::ImageSpec spec = bitmap_spec(strips.width, strips.height);
  spec["compression"] = "rle";
  spec["png:compressionLevel"] = 1;
  spec["png:filter"] = up_filter;
  encode("png", spec, strips, sink);
}

void jpeg(const Strips<Srgb>& strips, const ByteSink& sink, int quality) {
  OIIO::ImageSpec spec = bitmap_spec(strips.width, strips.height);
  spec["compression"] = "jpeg:" + std::to_string(quality);
  spec["jpeg:subsampling"] = "4:4:4";
  encode("jpeg", spec, strips, sink);
}

/// Gives up, and returns false, at a strip that halves would spoil.
bool encode_halves(const OIIO::ImageSpec& spec, const Strips<Rgb>& strips, const ByteSink& sink) {
  constexpr int rows_at_once = 8;  // Few enough to stay in the cache between conversion and writing.
  const std::size_t row = 3 * std::size_t(strips.width);
  std::vector<std::uint16_t> halves(rows_at_once * row);
  for (Encoder encoder("openexr", spec, sink); encoder.top < strips.height;) {
    const LinearImage& strip = strips.from(encoder.top);
    const std::span<const float> values(&strip.pixels.front().x, 3 * strip.pixels.size());
    if (!fit_halves(values)) return false;
    for (int y = 0; y < strip.height; y += rows_at_once) {
      const int rows = std::min(rows_at_once, strip.height - y);
      to_halves(values.subspan(y * row, rows * row), halves.data());
      encoder.add(rows, halves.data());
    }
  }
  return true;
}

void exr(const Strips<Rgb>& strips, const ByteSink& sink) {
  OIIO::ImageSpec spec(strips.width, strips.height, 3, OIIO::TypeHalf);
  spec["compression"] = "none";
  if (encode_halves(spec, strips, sink)) return;
  spec.set_format(OIIO::TypeFloat);  // Its file is the longer, so nothing of the first is left.
  encode("openexr", spec, strips, sink);
}

void text(Bitmap& bitmap, const std::string& line, int x, int y, const TextStyle& style) {
  using OIIO::ImageBufAlgo::TextAlignX;
  if (line.empty()) return;
  constexpr TextAlignX aligns[] = {TextAlignX::Left, TextAlignX::Center, TextAlignX::Right};
  OIIO::ImageBuf canvas(bitmap_spec(bitmap.width, bitmap.height), bitmap.pixels.data());
  const Rgb colour = Rgb(style.colour) / 255.F;
  if (!OIIO::ImageBufAlgo::render_text(canvas, x, y, line, style.size, "DejaVuSans", {colour.r, colour.g, colour.b},
                                       aligns[int(style.align)], OIIO::ImageBufAlgo::TextAlignY::Baseline, 0, {}, 1))
    throw Error("cannot draw text (" + canvas.geterror() + "); install the DejaVu Sans font");
}

}  // namespace

extern "C" const Codec lambent_codec = {decode, png, jpeg, exr, text};

}  // namespace lambent
