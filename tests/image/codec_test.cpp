#include "image/codec.h"

#include <gmock/gmock.h>

#include "core/error.h"

namespace lambent {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Bitmap ramp() {
  Bitmap bitmap(64, 48);
  for (int y = 0; y < bitmap.height; ++y)
    for (int x = 0; x < bitmap.width; ++x) bitmap.at(x, y) = Srgb(4 * x, 5 * y, 77);
  return bitmap;
}

int worst_difference(const Bitmap& bitmap, const DecodedImage& decoded) {
  int worst = 0;
  for (std::size_t k = 0; k < 4 * bitmap.pixels.size(); ++k)
    worst = std::max(worst, std::abs(decoded.bytes.at(k) - (k % 4 == 3 ? 255 : bitmap.pixels[k / 4][int(k % 4)])));
  return worst;
}

TEST(Codec, PngIsExactAndJpegClose) {
  EXPECT_EQ(worst_difference(ramp(), decode_image(encode_png(ramp()), "a")), 0);
  EXPECT_LE(worst_difference(ramp(), decode_image(encode_jpeg(ramp()), "a")), 5);
}

TEST(Codec, ExrKeepsVeryBrightAndVeryDimRadiance) {
  for (const float radiance : {0.3F, 7e4F, 1.6e9F, 3e-8F}) {
    const LinearImage image(5, 3, {radiance, 0, radiance / 2});
    const DecodedImage decoded = decode_image(encode_exr(image), "a");
    EXPECT_NEAR(decoded.floats.at(4) / radiance, 1, 1e-3);
    EXPECT_NEAR(decoded.floats.at(6) / radiance, 0.5, 1e-3);
  }
}

TEST(Codec, ExrHalvesAreTheNearest) {
  LinearImage image(101, 19);
  for (std::size_t k = 0; k < image.pixels.size(); ++k)
    image.pixels[k] = {65504 * std::pow(0.985F, float(k)), -0.3F, 1};
  const std::string file = encode_exr(image);
  EXPECT_LT(file.size(), 7 * image.pixels.size());
  const DecodedImage decoded = decode_image(file, "a");
  for (std::size_t k = 0; k < 3 * image.pixels.size(); ++k) {
    const float value = image.pixels[k / 3][int(k % 3)];
    ASSERT_NEAR(decoded.floats.at(k / 3 * 4 + k % 3), value, std::ldexp(1, std::max(std::ilogb(value), -14) - 11));
  }
}

TEST(Codec, GreyWithAlphaIsSpreadAndNotPremultiplied) {
  const std::string targa("\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\x10\x08\xc8\x40", 20);
  EXPECT_THAT(decode_image(targa, "a").bytes, ElementsAre(200, 200, 200, 64));
}

TEST(Codec, WebpIsNotPremultiplied) {
  const std::string webp(
      "\x52\x49\x46\x46\x1e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x11\x00\x00\x00"
      "\x2f\x00\x00\x00\x10\x07\x50\xb2\x22\x57\xa6\x40\x81\x88\xe8\x7f\x00\x00",
      38);
  EXPECT_THAT(decode_image(webp, "a").bytes, ElementsAre(200, 100, 50, 64));
  EXPECT_THAT([&] { decode_image(webp.substr(0, 20), "a.webp"); }, ThrowsMessage<Error>(HasSubstr("a.webp")));
}

TEST(Codec, TiffIsNotPremultipliedWhicheverWayItIsStored) {
  const auto tiff = [](const std::string& pixel, int kind_of_alpha) {
    std::string file = std::string("II*\0\x0c\0\0\0", 8) + pixel + std::string("\x09\0", 2);
    const std::vector<std::pair<int, int>> tags{
        {256, 1}, {257, 1}, {258, 8}, {262, 2}, {273, 8}, {277, 4}, {278, 1}, {279, 4}, {338, kind_of_alpha}};
    for (const auto& [tag, value] : tags) file += {char(tag), char(tag >> 8), 3, 0, 1, 0, 0, 0, char(value), 0, 0, 0};
    return file + std::string(4, 0);
  };
  EXPECT_THAT(decode_image(tiff("\x28\x14\x0a\x33", 1), "a").bytes, ElementsAre(200, 100, 50, 51));
  EXPECT_THAT(decode_image(tiff("\xc8\x64\x32\x33", 2), "a").bytes, ElementsAre(200, 100, 50, 51));
}

TEST(Codec, RefusesWhatIsNoImageByName) {
  const std::string png = encode_png(ramp());
  for (const std::string& bytes :
       {std::string(), std::string("newmtl wood\nKd 1 1 1\n"), png.substr(0, png.size() / 2)})
    EXPECT_THAT([&] { decode_image(bytes, "wood.png"); }, ThrowsMessage<Error>(HasSubstr("wood.png")));
}

TEST(Codec, RefusesAHugeImageFromItsHeader) {
  const std::string targa("\0\0\2\0\0\0\0\0\0\0\0\0\x30\x75\x30\x75\x18\0", 18);
  EXPECT_THAT([&] { decode_image(targa + std::string(64, 0), "a"); }, ThrowsMessage<Error>(HasSubstr("16384")));
}

TEST(Codec, TextFollowsItsAlignment) {
  Bitmap bitmap(100, 30);
  draw_text(bitmap, "m²", 50, 20, {.align = Align::right});
  int left = 0, right = 0;
  for (int y = 0; y < bitmap.height; ++y)
    for (int x = 0; x < bitmap.width; ++x) (x < 53 ? left : right) += bitmap.at(x, y).r > 128 ? 1 : 0;
  EXPECT_GT(left, 20);
  EXPECT_EQ(right, 0);
}

}  // namespace
}  // namespace lambent
