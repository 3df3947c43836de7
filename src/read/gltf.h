#pragma once

#include "read/gltf_file.h"

/// The parts of the glTF reader.
namespace lambent {

/// A list of exactly N numbers, which may be absent.
template <int N>
glm::vec<N, double> numbers_or(const Node& list, glm::vec<N, double> absent) {
  for (int k = 0; k < N && list; ++k) absent[k] = list.sized(N, N).item(k).number();
  return absent;
}

struct GltfMaterial {
  Index finish = Library::default_finish;
  std::optional<std::size_t> uv_set;  // If it has a texture.
};

/// The diffuse equivalent of the material that `index` names, or of the default one if that is absent.
GltfMaterial read_gltf_material(GltfFile& gltf, const Node& index, bool has_vertex_colours, Library& library);

/// Empty for points and lines. It may have at most `budget` triangles.
Shape read_gltf_primitive(GltfFile& gltf, const Node& primitive, std::optional<std::size_t> uv_set, std::size_t budget);

/// `attributes` gives Draco's numbers for glTF's names; `uv_name` may be empty.
Shape decode_draco(std::string_view bytes, const Node& attributes, const std::string& uv_name, std::size_t budget);

}  // namespace lambent
