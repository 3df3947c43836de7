#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>

#include "scene/texture.h"

namespace lambent {

/// A binary glTF file as it is put together. Each `add` returns the index of what it added.
class GlbFile {
 public:
  explicit GlbFile(nlohmann::json start) : root(std::move(start)) {}

  nlohmann::json root;

  std::size_t add(const char* list, nlohmann::json item);
  std::size_t add_positions(std::span<const Vec3> positions);
  std::size_t add_attribute(std::span<const Vec3> values);
  std::size_t add_attribute(std::span<const Vec2> values);
  /// Clamps them to [0, 1], and keeps 16 bits.
  std::size_t add_colours(std::span<const Rgb> colours);
  std::size_t add_indices(std::span<const Index> indices);
  std::size_t add_texture(const Texture& texture);

  void write(const std::filesystem::path& path);

 private:
  std::size_t add_view(std::span<const std::byte> bytes);
  template <class Item>
  std::size_t add_accessor(std::span<const Item> items, int component_type, const char* type, int target);

  std::string binary_;
};

}  // namespace lambent
