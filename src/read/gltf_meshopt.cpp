#include <meshoptimizer.h>

#include "read/gltf.h"
#include "read/wording.h"

namespace lambent {

std::string decode_meshopt(std::string_view bytes, const Node& extension, std::size_t budget) {
  enum Mode : std::uint8_t { attributes, triangles, indices };
  enum Filter : std::uint8_t { none, octahedral, quaternion, exponential };
  constexpr std::size_t widest_stride = 256;
  constexpr std::size_t best_ratio = 64;  // Sixteen bytes that repeat those before them still take two bits.
  const auto mode = Mode(extension["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}, "modes"));
  const auto filter =
      extension["filter"]
          ? Filter(extension["filter"].choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}, "filters"))
          : none;
  const std::size_t stride = extension["byteStride"].integer(1, widest_stride);
  const std::size_t count = extension["count"].integer(1, limits::file_bytes);

  // The decoder only asserts these rules of the extension.
  const bool fits_mode = mode == attributes
                             ? stride % 4 == 0
                             : (stride == 2 || stride == 4) && filter == none && (mode == indices || count % 3 == 0);
  const bool fits_filter = (filter != octahedral || stride <= 8) && (filter != quaternion || stride == 8);
  if (!fits_mode || !fits_filter)
    extension.fail("the mode, filter, stride and count do not fit each other. Export the file again.");
  const char* const damaged = "the meshopt data is damaged or cut short. Export the file again.";
  if (count * stride > best_ratio * bytes.size()) extension.fail(damaged);
  if (count * stride > budget) extension.fail(over_limit(limits::file_bytes, "bytes of geometry"));

  std::string decoded(count * stride, '\0');
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                        meshopt_decodeIndexSequence};
  if (decoders[mode](decoded.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size()) != 0)
    extension.fail(damaged);
  if (filter == octahedral) meshopt_decodeFilterOct(decoded.data(), count, stride);
  if (filter == quaternion) meshopt_decodeFilterQuat(decoded.data(), count, stride);
  if (filter == exponential) meshopt_decodeFilterExp(decoded.data(), count, stride);
  return decoded;
}

}  // namespace lambent
