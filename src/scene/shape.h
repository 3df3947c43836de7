#pragma once

#include <span>
#include <vector>

#include "scene/transform.h"

namespace lambent {

/// Faces as a file or a generator gives them. Indices are in range, and nothing else is promised.
struct Shape {
  std::vector<Vec3d> positions;
  std::vector<Rgb> colours;  // One for each position, or none.
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;              // (0, 0) is a texture's top left.
  std::vector<Index> face_starts{0};  // Each face's first corner, then the number of corners.
  std::vector<Index> corner_positions;
  /// `no_index` where a corner has none. If empty, normals or uvs go by position.
  std::vector<Index> corner_normals, corner_uvs;
  std::vector<Index> run_starts{0};  // The first face of each run of faces that share a material and an object.

  std::size_t face_count() const { return face_starts.size() - 1; }
  /// Every face has three corners or more.
  std::size_t triangle_count() const { return corner_positions.size() - 2 * face_count(); }
  std::span<const Index> face(std::size_t index) const {
    return {corner_positions.data() + face_starts[index], corner_positions.data() + face_starts[index + 1]};
  }
  void end_face() { face_starts.push_back(Index(corner_positions.size())); }
  void add_face(std::initializer_list<Index> vertices) {
    corner_positions.insert(corner_positions.end(), vertices);
    end_face();
  }
  /// Makes each three corners a face.
  void end_triangles() {
    face_starts.resize(corner_positions.size() / 3 + 1);
    for (Index k = 0; k < face_starts.size(); ++k) face_starts[k] = 3 * k;
  }

  /// Zero if the corner has none.
  Vec3 normal_at(Index corner) const {
    const Index index = attribute(corner_normals, corner);
    return index < normals.size() ? normals[index] : Vec3(0);
  }
  /// Null if the corner has none.
  const Vec2* uv_at(Index corner) const {
    const Index index = attribute(corner_uvs, corner);
    return index < uvs.size() ? &uvs[index] : nullptr;
  }
  Rgb colour_at(Index corner) const { return colours.empty() ? Rgb(1) : colours[corner_positions[corner]]; }

 private:
  Index attribute(const std::vector<Index>& own, Index corner) const {
    return own.empty() ? corner_positions[corner] : own[corner];
  }
};

}  // namespace lambent
