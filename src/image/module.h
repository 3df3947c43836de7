#pragma once

#include "image/codec.h"

namespace lambent {

/// What the module that links OpenImageIO offers, as the symbol `lambent_codec`.
struct Codec {
  decltype(&lambent::decode_image) decode_image;
  decltype(&lambent::encode_png) encode_png;
  decltype(&lambent::encode_jpeg) encode_jpeg;
  decltype(&lambent::encode_exr) encode_exr;
  decltype(&lambent::draw_text) draw_text;
};

}  // namespace lambent
