#include <fmt/format.h>

#include <numeric>

#include "core/parallel.h"
#include "read/gltf.h"
#include "read/model.h"
#include "read/wording.h"

namespace lambent {
namespace {

enum Mode : std::uint8_t { triangles = 4, strip, fan };

std::vector<Index> triangles_of(std::vector<Index> indices, std::size_t mode) {
  if (mode == triangles) {
    indices.resize(indices.size() / 3 * 3);
    return indices;
  }
  std::vector<Index> corners;
  for (std::size_t k = 0; k + 2 < indices.size(); ++k) {
    const std::array triangle = mode == fan ? std::array{indices[0], indices[k + 1], indices[k + 2]}
                                            : std::array{indices[k], indices[k + 1 + k % 2], indices[k + 2 - k % 2]};
    // Strips are stitched together with triangles of no area, which are no fault to report.
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[0] != triangle[2])
      corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  return corners;
}

/// The vertices to read. Primitives may share one large array, and then each takes only what it uses.
std::vector<Index> choose_vertices(std::vector<Index>& corners, std::size_t count) {
  if (count <= corners.size()) {
    std::vector<Index> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::vector<Index> used = corners;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Index& corner : corners) corner = Index(std::ranges::lower_bound(used, corner) - used.begin());
  return used;
}

}  // namespace

Shape read_gltf_primitive(GltfFile& gltf, const Node& primitive, std::optional<std::size_t> uv_set,
                          std::size_t budget) {
  const std::size_t mode = primitive["mode"].integer_or(triangles, 0, fan);
  const Node attributes = primitive["attributes"];
  if (mode < triangles || !attributes["POSITION"]) return {};
  const std::string uv_name = uv_set ? fmt::format("TEXCOORD_{}", *uv_set) : "";
  const auto check_count = [&](std::size_t corners) {
    if (corners / (mode == triangles ? 3 : 1) > budget) primitive.fail(over_limit(limits::triangles, "triangles"));
  };
  if (const Node draco = primitive["extensions"]["KHR_draco_mesh_compression"]) {
    if (primitive["indices"])
      check_count(gltf.look_up("accessors", primitive["indices"])["count"].integer(0, no_index));
    return decode_draco(gltf.buffer_view(draco["bufferView"]), draco["attributes"], uv_name, budget);
  }

  const std::size_t count = gltf.accessor(attributes["POSITION"], 3).size();
  std::vector<Index> indices;
  if (primitive["indices"]) {
    const Accessor source = gltf.accessor(primitive["indices"], 1);
    check_count(source.size());
    indices = source.integers();
  } else {
    check_count(count);
    indices.resize(count);
    std::iota(indices.begin(), indices.end(), 0);
  }
  if (const auto bad = std::ranges::find_if(indices, [&](Index index) { return index >= count; }); bad != indices.end())
    primitive["indices"].fail(
        fmt::format("a face uses vertex {}, but there are only {}. Export the file again.", *bad, count));

  Shape shape;
  shape.corner_positions = triangles_of(std::move(indices), mode);
  shape.end_triangles();
  const std::vector<Index> vertices = choose_vertices(shape.corner_positions, count);
  const auto read = [&](const Node& index, int components, auto& values, const auto& convert) {
    if (!index) return;
    const Accessor source = gltf.accessor(index, components);
    if (source.size() < count)
      index.fail(fmt::format("this has {} values for {} vertices. Export the file again.", source.size(), count));
    values.resize(vertices.size());
    parallel_for(vertices.size(), 1 << 14, [&](std::size_t k) { values[k] = convert(Vec3d(source[vertices[k]])); });
  };
  read(attributes["POSITION"], 3, shape.positions, std::identity());
  read(attributes["NORMAL"], 3, shape.normals, usable);
  read(attributes["COLOR_0"], 3, shape.colours, usable);
  if (uv_set) read(attributes[uv_name.c_str()], 2, shape.uvs, usable);
  return shape;
}

}  // namespace lambent
