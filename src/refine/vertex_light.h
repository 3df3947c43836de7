#pragma once

#include "refine/importance.h"
#include "refine/light_field.h"

namespace lambent {

/// The irradiance at the mesh's vertices. Faces share a sample at a vertex if they have the same shading normal there,
/// unless the vertex is on a contact, where each piece has its own.
class VertexLight {
 public:
  VertexLight(const Stage& stage, const Mesh& mesh, const Importance& importance);

  void follow(const Splits& splits);

  /// Lights the corners of these elements' visible faces, and with `t_vertices` the vertices inside their edges too.
  void light(std::span<const Index> elements, bool t_vertices, LightField& field);
  /// Evaluates every sample again.
  void relight(LightField& field);

  /// `no_index` if there is none yet.
  Index find(Index face, Index vertex) const { return find(key_of(face, vertex)); }
  std::array<Rgb, 4> corner_irradiance(Index face) const;
  Query query_at(Index face, Vec3 position, float pixels) const;

  std::vector<std::array<Index, 4>> corners;  // Each face's samples.
  std::vector<Rgb> irradiance;                // Each sample's.

 private:
  struct Key {
    Vec3 normal;
    Index owner;
    Index vertex;
  };
  struct Sample {
    Vec3 normal;
    Index owner;
    Index next;  // At the same vertex.
  };
  Key key_of(Index face, Index vertex) const;
  Index find(const Key& key) const;
  Query query_for(Index face, Index vertex) const;

  const Stage& stage_;
  const Mesh& mesh_;
  const Importance& importance_;
  std::vector<Index> pieces_;        // Each element's.
  std::vector<Index> first_sample_;  // Each vertex's.
  std::vector<Sample> samples_;
};

}  // namespace lambent
