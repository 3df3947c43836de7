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

/// Writes straight into the string that is returned.
class StringWriter : public OIIO::Filesystem::IOProxy {
 public:
  explicit StringWriter(std::string& bytes) : IOProxy("", Write), bytes_(bytes) {}
  const char* proxytype() const override { return "string"; }
  std::size_t size() const override { return bytes_.size(); }
  std::size_t write(const void* data, std::size_t size) override {
    m_pos += std::int64_t(pwrite(data, size, m_pos));
    return size;
  }
  std::size_t pwrite(const void* data, std::size_t size, std::int64_t offset) override {
    if (std::size_t(offset) > bytes_.size()) bytes_.resize(offset);
    bytes_.replace(offset, size, static_cast<const char*>(data), size);
    return size;
  }

 private:
  std::string& bytes_;
};

/// `write(output)` gives the pixels, and returns whether that worked.
template <class Write>
std::string encode(const char* format, OIIO::ImageSpec spec, const Write& write) {
  constexpr std::size_t header_room = 1 << 20;
  std::string bytes;
  bytes.reserve(spec.image_bytes() + header_room);
  StringWriter writer(bytes);
  spec["DateTime"] = "";  // The same picture gives the same file.
  const auto output = OIIO::ImageOutput::create(format);
  if (!output) throw Error(OIIO::geterror());
  output->threads(1);
  if (!output->set_ioproxy(&writer) || !output->open(std::string("image.") + format, spec) || !write(*output) ||
      !output->close())
    throw Error("cannot encode an image: " + output->geterror());
  return bytes;
}

auto all_at_once(const OIIO::TypeDesc& type, const void* pixels) {
  return [=](OIIO::ImageOutput& output) { return output.write_image(type, pixels); };
}

OIIO::ImageSpec spec_of(const Bitmap& bitmap) {
  OIIO::ImageSpec spec(bitmap.width, bitmap.height, 3, OIIO::TypeUInt8);
  spec["oiio:ColorSpace"] = "sRGB";
  return spec;
}

std::string png(const Bitmap& bitmap) {
  constexpr int up_filter = 32;  // With run lengths, several times faster than the default for a slightly larger file.
  OIIO::ImageSpec spec = spec_of(bitmap);
  spec["compression"] = "rle";
  spec["png:compressionLevel"] = 1;
  spec["png:filter"] = up_filter;
  return encode("png", spec, all_at_once(OIIO::TypeUInt8, bitmap.pixels.data()));
}

std::string jpeg(const Bitmap& bitmap, int quality) {
  OIIO::ImageSpec spec = spec_of(bitmap);
  spec["compression"] = "jpeg:" + std::to_string(quality);
  spec["jpeg:subsampling"] = "4:4:4";
  return encode("jpeg", spec, all_at_once(OIIO::TypeUInt8, bitmap.pixels.data()));
}

std::string exr(const LinearImage& image) {
  constexpr int strip_rows = 8;  // Few enough to stay in the cache between conversion and writing.
  const std::span<const float> values(&image.pixels.front().x, 3 * image.pixels.size());
  OIIO::ImageSpec spec(image.width, image.height, 3, fit_halves(values) ? OIIO::TypeHalf : OIIO::TypeFloat);
  spec["compression"] = "none";
  if (spec.format == OIIO::TypeFloat) return encode("openexr", spec, all_at_once(OIIO::TypeFloat, values.data()));
  return encode("openexr", spec, [&](OIIO::ImageOutput& output) {
    const std::size_t row = 3 * std::size_t(image.width);
    std::vector<std::uint16_t> strip(strip_rows * row);
    for (int y = 0; y < image.height; y += strip_rows) {
      const int rows = std::min(strip_rows, image.height - y);
      to_halves(values.subspan(y * row, rows * row), strip.data());
      if (!output.write_scanlines(y, y + rows, 0, OIIO::TypeHalf, strip.data())) return false;
    }
    return true;
  });
}

void text(Bitmap& bitmap, const std::string& line, int x, int y, const TextStyle& style) {
  using OIIO::ImageBufAlgo::TextAlignX;
  if (line.empty()) return;
  constexpr TextAlignX aligns[] = {TextAlignX::Left, TextAlignX::Center, TextAlignX::Right};
  OIIO::ImageBuf canvas(spec_of(bitmap), bitmap.pixels.data());
  const Rgb colour = Rgb(style.colour) / 255.F;
  if (!OIIO::ImageBufAlgo::render_text(canvas, x, y, line, style.size, "DejaVuSans", {colour.r, colour.g, colour.b},
                                       aligns[int(style.align)], OIIO::ImageBufAlgo::TextAlignY::Baseline, 0, {}, 1))
    throw Error("cannot draw text (" + canvas.geterror() + "); install the DejaVu Sans font");
}

}  // namespace

extern "C" const Codec lambent_codec = {decode, png, jpeg, exr, text};

}  // namespace lambent
