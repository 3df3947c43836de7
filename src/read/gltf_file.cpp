#include "read/gltf_file.h"

#include <fmt/format.h>

#include "core/error.h"
#include "read/gltf.h"
#include "read/model.h"
#include "read/wording.h"

namespace lambent {
namespace {

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

std::string decode_data_uri(const Node& uri) {
  constexpr std::string_view marker = ";base64,";
  constexpr auto digits = [] {
    std::array<std::int8_t, 256> table{};
    table.fill(-1);
    std::int8_t value = 0;
    for (const char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
      table[c] = value++;
    return table;
  }();
  const std::size_t start = uri.text().find(marker);
  if (start == std::string::npos) uri.fail("embedded data must be base64. Export the file again.");
  std::string bytes;
  unsigned bits = 0;
  int count = 0;
  for (const char c : std::string_view(uri.text()).substr(start + marker.size())) {
    if (c == '=' || is_space(c)) continue;
    if (digits[std::uint8_t(c)] < 0) uri.fail("the embedded data is not valid base64. Export the file again.");
    bits = bits << 6 | unsigned(digits[std::uint8_t(c)]);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(char(bits >> count));
  }
  return bytes;
}

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t k = 0; k < uri.size(); ++k) {
    std::uint8_t byte = 0;
    const bool escaped = uri[k] == '%' && k + 2 < uri.size() &&
                         std::from_chars(&uri[k + 1], &uri[k + 1] + 2, byte, 16).ptr == &uri[k + 1] + 2;
    path.push_back(escaped ? char(byte) : uri[k]);
    if (escaped) k += 2;
  }
  return path;
}

Scalar scalar_of(const Node& component_type) {
  constexpr std::size_t first_code = 5120;  // OpenGL's codes run in the order of Scalar.
  return Scalar(component_type.integer(first_code, first_code + std::size_t(Scalar::float32)) - first_code);
}

}  // namespace

Accessor::Accessor(std::string bytes, Scalar type, int components, bool normalized)
    : size_(bytes.size() / (components * size_of(type))),
      stride_(components * size_of(type)),
      components_(components),
      type_(type),
      normalized_(normalized),
      own_bytes_(std::make_shared<std::string>(std::move(bytes))) {
  dense_ = own_bytes_->data();
}

glm::dvec4 Accessor::column(std::size_t index, int number) const {
  const char* bytes = dense_ != nullptr ? dense_ + index * stride_ : nullptr;
  if (const auto found = std::ranges::lower_bound(sparse_indices_, index);
      found != sparse_indices_.end() && *found == index)
    bytes = sparse_values_ + (found - sparse_indices_.begin()) * size_of(type_) * components_;
  glm::dvec4 value(0);
  for (int k = 0; k < std::min(components_, 4) && bytes != nullptr; ++k)
    value[k] = load(type_, bytes + (4 * number + k) * size_of(type_));
  return normalized_ ? max(value / full_scale(type_), -1.0) : value;
}

std::vector<Index> Accessor::integers() const {
  std::vector<Index> result(size_);
  const bool plain = dense_ != nullptr && sparse_indices_.empty();
  for (std::size_t k = 0; k < size_; ++k) {
    const double value = plain ? load(type_, dense_ + k * stride_) : (*this)[k].x;
    result[k] = value >= 0 && value < no_index ? Index(value) : no_index;
  }
  return result;
}

GltfFile::GltfFile(std::string_view bytes, const Path& file, Library& library)
    : library_(library), chunks_(split(bytes, file)), document_(Text(chunks_.json, file)) {}

void GltfFile::add_sources() const {
  for (const Node& list : {root()["buffers"], root()["images"]}) {
    if (!list.is_list()) continue;
    for (const Node& item : list.items())
      if (const Node uri = item["uri"]; uri.is_text() && !is_data_uri(uri.text()))
        library_.add_source_named_by(document_.file(), percent_decoded(uri.text()));
  }
}

GltfFile::Chunks GltfFile::split(std::string_view bytes, const Path& file) {
  constexpr std::size_t file_header = 12, chunk_header = 8;
  if (!bytes.starts_with("glTF") && extension_of(file) != ".glb") return {bytes};
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) throw Error(fmt::format("{}: {}. Export it again as glTF 2.0.", file.string(), fault));
  };
  require(bytes.starts_with("glTF") && bytes.size() >= file_header, "this is not a GLB file");
  require(load<std::uint32_t>(&bytes[4]) == 2, "this is not a GLB file of version 2");
  require(load<std::uint32_t>(&bytes[8]) <= bytes.size(), "the file is cut short");
  bytes = bytes.substr(0, std::max<std::size_t>(file_header, load<std::uint32_t>(&bytes[8]))).substr(file_header);
  Chunks chunks;
  while (bytes.size() >= chunk_header) {
    const std::size_t length = load<std::uint32_t>(bytes.data());
    require(length <= bytes.size() - chunk_header, "a chunk runs past the end of the file");
    if (bytes.substr(4, 4) == "JSON") chunks.json = bytes.substr(chunk_header, length);
    if (bytes.substr(4, 3) == "BIN") chunks.binary = bytes.substr(chunk_header, length);
    bytes.remove_prefix(chunk_header + length);
  }
  require(!chunks.json.empty(), "the file has no JSON chunk");
  return chunks;
}

/// Any bytes would pass for vertices and so reach an export. Hence the narrow rule on which files are buffers.
std::string GltfFile::read_buffer_file(const Node& buffer) const {
  const Node uri = buffer["uri"];
  const Path& model = document_.file();
  const auto file = find_model_file(model, model, percent_decoded(uri.text()));
  if (!file)
    uri.fail(fmt::format("{} is not in the model's folder. Copy it there; nothing is fetched from elsewhere.",
                         in_quotes(uri.text())));
  std::error_code error;
  const std::string extension = extension_of(std::filesystem::canonical(*file, error));
  if (extension != ".bin" && extension != ".glbin" && extension != ".glbuf")
    uri.fail(fmt::format("{} is not a buffer, whose name ends in .bin, .glbin or .glbuf. Export the model again.",
                         in_quotes(uri.text())));
  library_.add_source(*file);
  std::size_t held = 0;
  for (const auto& entry : buffers_) held += entry.second.size();
  return read_file(*file, limits::file_bytes - std::min(held, limits::file_bytes));
}

std::string_view GltfFile::buffer(const Node& index) {
  const Node buffer = look_up("buffers", index);
  const auto [known, is_new] = known_buffers_.try_emplace(index.integer(0, no_index), chunks_.binary);
  if (const Node uri = buffer["uri"]; uri && is_new) {
    if (!buffers_.contains(uri.text()))
      buffers_[uri.text()] = is_data_uri(uri.text()) ? decode_data_uri(uri) : read_buffer_file(buffer);
    known->second = buffers_[uri.text()];
  }
  const std::size_t length = buffer["byteLength"].integer(0, limits::file_bytes);
  if (length > known->second.size())
    buffer.fail(fmt::format("the buffer has {} bytes of the {} declared. It is cut short; export it again.",
                            known->second.size(), length));
  return known->second.substr(0, length);
}

std::string_view GltfFile::buffer_view(const Node& index) {
  const Node view = look_up("bufferViews", index);
  const Node compressed = view["extensions"]["EXT_meshopt_compression"];
  if (!compressed) return stored_bytes(view);
  const auto [known, is_new] = decoded_views_.try_emplace(index.integer(0, no_index));
  if (is_new) {
    known->second = decode_meshopt(stored_bytes(compressed), compressed, limits::file_bytes - decoded_bytes_);
    decoded_bytes_ += known->second.size();
  }
  return known->second;
}

std::string_view GltfFile::stored_bytes(const Node& view) {
  const std::string_view bytes = buffer(view["buffer"]);
  const std::size_t offset = view["byteOffset"].integer_or(0, 0, limits::file_bytes);
  const std::size_t length = view["byteLength"].integer(0, limits::file_bytes);
  if (offset + length > bytes.size())
    view.fail(fmt::format("this ends at byte {}, past its buffer of {}. Export the file again.", offset + length,
                          bytes.size()));
  return bytes.substr(offset, length);
}

const char* GltfFile::bytes_of(const Node& user, std::size_t length) {
  const std::string_view view = buffer_view(user["bufferView"]);
  const std::size_t offset = user["byteOffset"].integer_or(0, 0, limits::file_bytes);
  if (offset + length > view.size())
    user.fail(fmt::format("this ends at byte {}, past its buffer view of {}. Export the file again.", offset + length,
                          view.size()));
  return view.data() + offset;
}

Accessor GltfFile::accessor(const Node& index, int components) {
  constexpr std::size_t widest_stride = 252;
  const Node source = look_up("accessors", index);
  Accessor result;
  result.size_ = source["count"].integer(0, limits::vertices);
  result.type_ = scalar_of(source["componentType"]);
  result.normalized_ = source["normalized"].boolean_or(false);
  const Names types = components == 16 ? Names{"MAT4"} : Names{"SCALAR", "VEC2", "VEC3", "VEC4"};
  result.components_ = (components == 16 ? 16 : 1) + int(source["type"].choice(types, "types that fit here"));
  if (result.components_ < components)
    source["type"].fail(fmt::format("this needs {} components. Export the file again.", components));
  const std::size_t width = result.components_ * size_of(result.type_);
  if (source["bufferView"] && result.size_ > 0) {
    const std::size_t stride =
        look_up("bufferViews", source["bufferView"])["byteStride"].integer_or(0, 0, widest_stride);
    result.stride_ = std::max(stride, width);
    result.dense_ = bytes_of(source, (result.size_ - 1) * result.stride_ + width);
  } else if (result.size_ > limits::unstored_values) {
    source["count"].fail(over_limit(limits::unstored_values, "values with no buffer"));
  }
  if (const Node sparse = source["sparse"]) {
    Accessor indices;
    indices.size_ = sparse["count"].integer(0, result.size_);
    indices.type_ = scalar_of(sparse["indices"]["componentType"]);
    indices.stride_ = size_of(indices.type_);
    indices.dense_ = bytes_of(sparse["indices"], indices.size_ * indices.stride_);
    result.sparse_indices_ = indices.integers();
    result.sparse_values_ = bytes_of(sparse["values"], indices.size_ * width);
    if (!std::ranges::is_sorted(result.sparse_indices_))
      sparse["indices"].fail("these must rise. Export the file again.");
  }
  return result;
}

std::optional<TextureSource> GltfFile::image(const Node& index) {
  const Node image = look_up("images", index);
  const auto [known, is_new] = images_.try_emplace(index.integer(0, no_index));
  if (!is_new) return known->second;
  const Node uri = image["uri"];
  if (uri && !is_data_uri(uri.text())) {
    if (const auto file =
            library_.find_or_note(document_.file(), percent_decoded(uri.text()), "that texture is left out"))
      known->second = {file->string(), *file};
    return known->second;
  }
  const auto bytes = std::make_shared<std::string>(uri ? decode_data_uri(uri) : buffer_view(image["bufferView"]));
  if ((image_bytes_ += bytes->size()) > limits::file_bytes)
    image.fail(over_limit(limits::file_bytes, "bytes of images"));
  return known->second = {fmt::format("{}: images[{}]", document_.file().string(), known->first), {}, bytes};
}

}  // namespace lambent
