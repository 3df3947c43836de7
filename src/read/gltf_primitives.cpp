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

/// A primitive's vertex attributes, whether Draco or an accessor holds them.
class Attributes {
 public:
  Attributes(GltfFile& gltf, const Node& primitive, std::map<std::string, Accessor> decoded)
      : gltf_(gltf), names_(primitive["attributes"]), decoded_(std::move(decoded)) {
    vertex_count = required("POSITION", 3).size();
  }

  std::optional<Accessor> find(const std::string& name, int components) const {
    if (!decoded_.contains(name) && !names_[name.c_str()]) return std::nullopt;
    return required(name, components);
  }

  Accessor required(const std::string& name, int components) const {
    const auto found = decoded_.find(name);
    if (found == decoded_.end()) return at(names_[name.c_str()], components);
    if (found->second.components() < components || found->second.size() < vertex_count)
      names_.fail(fmt::format("{} has too few values in the Draco data. Export the file again.", name));
    return found->second;
  }

  Accessor at(const Node& index, int components) const {
    Accessor source = gltf_.accessor(index, components);
    if (source.size() < vertex_count)
      index.fail(
          fmt::format("this has {} values for {} vertices. Export the file again.", source.size(), vertex_count));
    return source;
  }

  std::size_t vertex_count = 0;

 private:
  GltfFile& gltf_;
  Node names_;
  std::map<std::string, Accessor> decoded_;
};

constexpr std::size_t block = 1 << 14;

void morph(const Node& primitive, const Attributes& attributes, std::span<const Index> vertices,
           std::span<const double> weights, Shape& shape) {
  for (std::size_t target = 0; target < std::min(weights.size(), primitive["targets"].size()); ++target) {
    const auto add = [&]<class Value>(const char* name, std::vector<Value>& values) {
      const Node index = primitive["targets"].item(target)[name];
      if (!index || weights[target] == 0) return;
      const Accessor steps = attributes.at(index, 3);
      parallel_for(values.size(), block,
                   [&](std::size_t k) { values[k] += Value(weights[target] * steps[vertices[k]]); });
    };
    add("POSITION", shape.positions);
    add("NORMAL", shape.normals);
  }
}

/// Linear blend skinning.
void skin(const Node& primitive, const Attributes& attributes, std::span<const Index> vertices,
          std::span<const Transform> joints, Shape& shape) {
  std::vector<std::pair<Accessor, Accessor>> sets;
  while (const auto numbers = attributes.find(fmt::format("JOINTS_{}", sets.size()), 4))
    sets.emplace_back(*numbers, attributes.required(fmt::format("WEIGHTS_{}", sets.size()), 4));
  std::size_t mirrored = 0;
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    Transform blend(0);
    double total = 0;
    for (const auto& [numbers, shares] : sets) {
      const glm::dvec4 joint = numbers[vertices[k]], weight = shares[vertices[k]];
      for (int j = 0; j < 4; ++j) {
        if (!(weight[j] > 0)) continue;
        if (!(joint[j] >= 0 && joint[j] < double(joints.size())))
          primitive["attributes"].fail(fmt::format(
              "a vertex uses joint {}, but the skin has only {}. Export the file again.", joint[j], joints.size()));
        blend += weight[j] * joints[std::size_t(joint[j])];
        total += weight[j];
      }
    }
    blend = total > 0 ? blend / total : joints[0];  // Quantised weights do not quite sum to 1.
    const glm::dmat3 linear(blend);
    mirrored += determinant(linear) < 0 ? 1 : 0;
    shape.positions[k] = transform_point(blend, shape.positions[k]);
    if (!shape.normals.empty()) shape.normals[k] = normalize(Vec3d(shape.normals[k]) * inverse(linear));
  }
  if (2 * mirrored > vertices.size()) std::ranges::reverse(shape.corner_positions);  // The front stays in front.
}

}  // namespace

Shape read_gltf_primitive(GltfFile& gltf, const Node& primitive, std::optional<std::size_t> uv_set, const Pose& pose,
                          std::size_t budget) {
  const std::size_t mode = primitive["mode"].integer_or(triangles, 0, fan);
  if (mode < triangles || !primitive["attributes"]["POSITION"]) return {};
  const auto check_count = [&](std::size_t corners) {
    if (corners / (mode == triangles ? 3 : 1) > budget) primitive.fail(over_limit(limits::triangles, "triangles"));
  };
  if (primitive["indices"]) check_count(gltf.look_up("accessors", primitive["indices"])["count"].integer(0, no_index));
  const bool is_draco(primitive["extensions"]["KHR_draco_mesh_compression"]);
  DracoMesh draco = is_draco ? decode_draco(gltf, primitive, budget) : DracoMesh();
  const Attributes attributes(gltf, primitive, std::move(draco.attributes));
  const std::size_t count = attributes.vertex_count;
  std::vector<Index> indices;
  if (is_draco) {
    indices = std::move(draco.corners);
  } else if (primitive["indices"]) {
    indices = gltf.accessor(primitive["indices"], 1).integers();
  } else {
    check_count(count);
    indices.resize(count);
    std::iota(indices.begin(), indices.end(), 0);
  }
  if (const auto bad = std::ranges::find_if(indices, [&](Index index) { return index >= count; }); bad != indices.end())
    primitive["indices"].fail(
        fmt::format("a face uses vertex {}, but there are only {}. Export the file again.", *bad, count));

  Shape shape;
  shape.corner_positions = triangles_of(std::move(indices), is_draco ? triangles : Mode(mode));
  shape.end_triangles();
  const std::vector<Index> vertices = choose_vertices(shape.corner_positions, count);
  const auto read = [&](const std::string& name, int components, auto& values, const auto& convert) {
    const std::optional<Accessor> found = attributes.find(name, components);
    if (!found) return;
    const Accessor& source = *found;
    values.resize(vertices.size());
    parallel_for(vertices.size(), block, [&](std::size_t k) { values[k] = convert(Vec3d(source[vertices[k]])); });
  };
  read("POSITION", 3, shape.positions, std::identity());
  read("NORMAL", 3, shape.normals, std::identity());
  read("COLOR_0", 3, shape.colours, usable);
  if (uv_set) read(fmt::format("TEXCOORD_{}", *uv_set), 2, shape.uvs, usable);
  morph(primitive, attributes, vertices, pose.morph_weights, shape);
  if (!pose.joints.empty()) skin(primitive, attributes, vertices, pose.joints, shape);
  for (Vec3& normal : shape.normals) normal = usable(normal);
  return shape;
}

}  // namespace lambent
