#pragma once

#include "read/binary.h"
#include "read/json.h"
#include "read/library.h"

namespace lambent {

/// Typed numbers in a buffer, whose bounds have been checked.
class Accessor {
 public:
  Accessor() = default;
  /// Of tightly packed bytes, which it keeps.
  Accessor(std::string bytes, Scalar type, int components, bool normalized);

  std::size_t size() const { return size_; }
  int components() const { return components_; }
  /// Components that it lacks are 0.
  glm::dvec4 operator[](std::size_t index) const { return column(index, 0); }
  /// Of a 4 by 4 matrix.
  glm::dvec4 column(std::size_t index, int number) const;
  /// For accessors of indices, at speed.
  std::vector<Index> integers() const;

 private:
  friend class GltfFile;

  std::size_t size_ = 0, stride_ = 0;
  int components_ = 0;
  Scalar type_ = Scalar::float32;
  bool normalized_ = false;
  const char* dense_ = nullptr;  // Null for all zeros.
  std::vector<Index> sparse_indices_;
  const char* sparse_values_ = nullptr;
  std::shared_ptr<const std::string> own_bytes_;
};

/// The JSON and the buffers of a .gltf or .glb file, whose bytes must outlive it.
class GltfFile {
 public:
  GltfFile(std::string_view bytes, const Path& file, Library& library);

  Node root() const { return document_.root(); }
  /// Counts the files of all its buffers and images among the library's sources, used or not.
  void add_sources() const;
  /// The item of a top-level list that a number elsewhere names.
  Node look_up(const char* list, const Node& index) const { return root()[list].item_named_by(index); }
  std::string_view buffer_view(const Node& index);
  /// It must have at least this many components; 16 asks for matrices.
  Accessor accessor(const Node& index, int components);
  /// None if its file is missing, which is noted.
  std::optional<TextureSource> image(const Node& index);

 private:
  struct Chunks {
    std::string_view json, binary;
  };

  static Chunks split(std::string_view bytes, const Path& file);
  std::string_view buffer(const Node& index);
  std::string_view stored_bytes(const Node& view);
  std::string read_buffer_file(const Node& buffer) const;
  const char* bytes_of(const Node& user, std::size_t length);

  Library& library_;
  Chunks chunks_;
  Document document_;
  std::map<std::string, std::string, std::less<>> buffers_;  // By URI.
  std::map<std::size_t, std::string_view> known_buffers_;
  std::map<std::size_t, std::string> decoded_views_;
  std::size_t decoded_bytes_ = 0;
  std::map<std::size_t, std::optional<TextureSource>> images_;
  std::size_t image_bytes_ = 0;
};

}  // namespace lambent
