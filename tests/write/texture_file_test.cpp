#include "write/texture_file.h"

#include <gtest/gtest.h>

#include "image/codec.h"

namespace lambent {
namespace {

// One tag: the picture is to be turned by 180 degrees.
const std::string exif("MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\3\0\0\0\0\0\0", 26);

TEST(TextureFile, LosesItsExifAndNothingElse) {
  const std::string jpeg = texture_file({.file_bytes = encode_jpeg(Bitmap(2, 2))}), png = encode_png(Bitmap(2, 2));
  EXPECT_EQ(decode_image(jpeg, "a").width, 2);
  const std::string segment = std::string("\xFF\xE1\0\x22", 4) + std::string("Exif\0\0", 6) + exif;
  EXPECT_EQ(texture_file({.file_bytes = std::string(jpeg).insert(2, segment)}), jpeg);
  const std::string plain_png = texture_file({.file_bytes = png});
  const std::string chunk = std::string("\0\0\0\x1A", 4) + "eXIf" + exif + "sums";
  EXPECT_EQ(decode_image(plain_png, "a").width, 2);
  EXPECT_EQ(texture_file({.file_bytes = std::string(plain_png).insert(plain_png.find("IDAT") - 4, chunk)}), plain_png);
}

}  // namespace
}  // namespace lambent
