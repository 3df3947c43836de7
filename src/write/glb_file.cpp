#include "write/glb_file.h"

#include <fmt/format.h>

#include "core/error.h"
#include "write/atomic_file.h"
#include "write/page.h"
#include "write/texture_file.h"

namespace lambent {
namespace {

// The specification takes these numbers from OpenGL.
constexpr int unsigned_short = 5123, unsigned_int = 5125, single_float = 5126;
constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr int linear_filter = 9729, mipmap_filter = 9987;
constexpr Index largest_short = 65535;

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

std::string word(std::size_t value) { return {char(value), char(value >> 8), char(value >> 16), char(value >> 24)}; }

}  // namespace

std::size_t GlbFile::add(const char* list, nlohmann::json item) {
  root[list].push_back(std::move(item));
  return root[list].size() - 1;
}

std::size_t GlbFile::add_view(std::span<const std::byte> bytes) {
  const std::size_t offset = binary_.size();
  binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  pad(binary_, 0);
  return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
}

template <class Item>
std::size_t GlbFile::add_accessor(std::span<const Item> items, int component_type, const char* type, int target) {
  const std::size_t view = add_view(std::as_bytes(items));
  root["bufferViews"][view]["target"] = target;
  return add("accessors",
             {{"bufferView", view}, {"componentType", component_type}, {"count", items.size()}, {"type", type}});
}

std::size_t GlbFile::add_attribute(std::span<const Vec3> values) {
  return add_accessor(values, single_float, "VEC3", array_buffer);
}

std::size_t GlbFile::add_attribute(std::span<const Vec2> values) {
  return add_accessor(values, single_float, "VEC2", array_buffer);
}

std::size_t GlbFile::add_positions(std::span<const Vec3> positions) {
  const Box box = box_around(positions);
  const std::size_t accessor = add_attribute(positions);
  root["accessors"][accessor]["min"] = {box.low.x, box.low.y, box.low.z};
  root["accessors"][accessor]["max"] = {box.high.x, box.high.y, box.high.z};
  return accessor;
}

std::size_t GlbFile::add_colours(std::span<const Rgb> colours) {
  using Packed = glm::vec<4, std::uint16_t>;
  std::vector<Packed> packed;
  for (const Rgb colour : colours)
    packed.emplace_back(clamp(colour, 0.F, 1.F) * float(largest_short) + 0.5F, largest_short);
  const std::size_t accessor = add_accessor<Packed>(packed, unsigned_short, "VEC4", array_buffer);
  root["accessors"][accessor]["normalized"] = true;
  return accessor;
}

std::size_t GlbFile::add_indices(std::span<const Index> indices) {
  if (std::ranges::max(indices) >= largest_short)  // The largest value itself means "restart".
    return add_accessor(indices, unsigned_int, "SCALAR", element_array_buffer);
  const std::vector<std::uint16_t> shorts(indices.begin(), indices.end());
  return add_accessor<std::uint16_t>(shorts, unsigned_short, "SCALAR", element_array_buffer);
}

std::size_t GlbFile::add_texture(const Texture& texture) {
  const std::string file = texture_file(texture);
  const std::size_t view = add_view(std::as_bytes(std::span(file)));
  const std::size_t image = add("images", {{"bufferView", view}, {"mimeType", media_type_of(file)}});
  const std::size_t sampler = add("samplers", {{"magFilter", linear_filter},
                                               {"minFilter", mipmap_filter},
                                               {"wrapS", gl_wrap(texture.wrap_u)},
                                               {"wrapT", gl_wrap(texture.wrap_v)}});
  return add("textures", {{"source", image}, {"sampler", sampler}});
}

void GlbFile::write(const std::filesystem::path& path) {
  if (!binary_.empty()) add("buffers", {{"byteLength", binary_.size()}});
  std::string text = json_text(root);
  pad(text, ' ');
  std::string chunks = word(text.size()) + "JSON" + text;
  if (!binary_.empty()) chunks += word(binary_.size()) + std::string("BIN\0", 4);
  constexpr std::size_t header_size = 12, version = 2;
  const std::size_t size = header_size + chunks.size() + binary_.size();
  if (size > std::numeric_limits<std::uint32_t>::max())
    throw Error(fmt::format("{}: a .glb file holds at most 4 GB. Allow fewer triangles.", path.string()));
  AtomicFile file(path);
  file.write("glTF" + word(version) + word(size) + chunks);
  file.write(binary_);
  file.commit();
}

}  // namespace lambent
