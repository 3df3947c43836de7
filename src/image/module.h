#pragma once

#include "image/codec.h"

namespace lambent {

/// What the module that links OpenImageIO offers, as the symbol `lambent_codec`.
struct Codec {
  decltype(&lambent::decode_image) decode_image;
  decltype(&lambent::write_png) write_png;
  decltype(&lambent::write_jpeg) write_jpeg;
  decltype(&lambent::write_exr) write_exr;
  decltype(&lambent::draw_text) draw_text;
};

}  // namespace lambent
