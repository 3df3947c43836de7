#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lambent {

/// An image file of one row, with unassociated alpha.
inline std::string targa_of(const std::vector<std::array<std::uint8_t, 4>>& rgba) {
  std::string file("\0\0\2\0\0\0\0\0\0\0\0\0\0\0\1\0\x20\x28", 18);
  file[12] = char(rgba.size());
  for (const auto& [red, green, blue, alpha] : rgba) file += {char(blue), char(green), char(red), char(alpha)};
  return file;
}

template <class Value>
std::string bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

inline std::string glb_of(std::string json, const std::string& binary) {
  const auto word = [](std::size_t value) { return bytes_of<std::uint32_t>({std::uint32_t(value)}); };
  json.resize((json.size() + 3) / 4 * 4, ' ');
  return "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" + json +
         word(binary.size()) + std::string("BIN\0", 4) + binary;
}

/// Puts a GLB file together from pieces of JSON. Each `add` returns the new item's index, as text.
class GlbMaker {
 public:
  std::string add_view(const std::string& bytes) { return add(views_, object(add_bytes(bytes))); }

  /// `keys` are all of EXT_meshopt_compression's but the range.
  std::string add_meshopt_view(const std::string& bytes, const std::string& keys) {
    return add(views_,
               R"({"buffer": 1, "extensions": {"EXT_meshopt_compression": {)" + add_bytes(bytes) + ", " + keys + "}}}");
  }

  /// With no view, its data is elsewhere. `keys` follow a comma.
  std::string add_accessor(const std::string& view, const std::string& type, int code, std::size_t count,
                           const std::string& keys = "") {
    const std::string place = view.empty() ? "" : R"("bufferView": )" + view + ", ";
    return add(accessors_, object(place + R"("type": ")" + type + R"(", "componentType": )" + std::to_string(code) +
                                  R"(, "count": )" + std::to_string(count) + keys));
  }

  std::string add_floats(const std::string& type, std::size_t count, const std::vector<float>& values) {
    return add_accessor(add_view(bytes_of(values)), type, 5126, count);
  }

  std::string add_texture(const std::string& file) {
    return add(textures_, R"({"source": )" + add(images_, R"({"bufferView": )" + add_view(file) + "}") + "}");
  }

  /// A square from -1 to 1 that faces up, with u along x. `attributes` and `keys` follow a comma.
  std::string add_square(const std::string& material, const std::string& attributes = "",
                         const std::string& keys = "") {
    const std::string positions = add_floats("VEC3", 4, {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1});
    const std::string uvs = add_floats("VEC2", 4, {0, 0, 0, 1, 1, 1, 1, 0});
    return add_mesh(R"("mode": 6, "material": )" + add(materials_, object(material)) +
                    R"(, "attributes": {"POSITION": )" + positions + R"(, "TEXCOORD_0": )" + uvs + attributes + "}" +
                    keys);
  }

  std::string add_mesh(const std::string& primitive) {
    return add(meshes_, R"({"primitives": [{)" + primitive + "}]}");
  }

  /// `keys` follow a comma.
  std::string file(const std::string& nodes, const std::string& keys = "") const {
    return glb_of(R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": )" + std::to_string(binary_.size()) +
                      R"(}, {"byteLength": 9999}], "nodes": [)" + nodes + "]" + list("bufferViews", views_) +
                      list("accessors", accessors_) + list("images", images_) + list("textures", textures_) +
                      list("materials", materials_) + list("meshes", meshes_) + keys + "}",
                  binary_);
  }

 private:
  using Items = std::vector<std::string>;

  static std::string add(Items& items, const std::string& item) {
    items.push_back(item);
    return std::to_string(items.size() - 1);
  }

  static std::string object(const std::string& keys) { return "{" + keys + "}"; }

  static std::string list(const std::string& key, const Items& items) {
    std::string text;
    for (const std::string& item : items) text.append(text.empty() ? "" : ", ").append(item);
    return ", \"" + key + "\": [" + text + "]";
  }

  std::string add_bytes(const std::string& bytes) {
    const std::size_t offset = binary_.size();
    binary_.append(bytes).append(-bytes.size() % 4, '\0');
    return R"("buffer": 0, "byteOffset": )" + std::to_string(offset) + R"(, "byteLength": )" +
           std::to_string(bytes.size());
  }

  std::string binary_;
  Items views_, accessors_, images_, textures_, materials_, meshes_;
};

/// The keys of a black glTF material that emits. `extensions` follow a comma.
inline std::string gltf_lamp(double radiance, const std::string& extensions = "") {
  return R"("emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": )" +
         std::to_string(radiance) + "}" + extensions + "}";
}

}  // namespace lambent
