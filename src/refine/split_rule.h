#pragma once

#include "refine/vertex_light.h"

namespace lambent {

/// The default rule: it estimates how far each face's Gouraud shading is from the true light. The evidence is how
/// badly its parent predicted its corners, what its neighbours found along its edges, and probes inside it, placed
/// where shadows fall, where indirect light bends or else at its centre.
class InterpolationErrors {
 public:
  InterpolationErrors(const Stage& stage, const Mesh& mesh, const Importance& importance, const VertexLight& light);

  /// Takes probes from this field, and forgets any values from an earlier one.
  void use(const LightField& field);

  /// Above 1 for each element that should be split.
  std::vector<float> urgencies(LightField& field, const Effort& effort);

  /// Call these on either side of a pass: before the mesh changes, and after the children are lit.
  void remember_parents(std::span<const Index> elements);
  void follow(const Splits& splits, const LightField& field);

 private:
  struct Parent {
    Outline outline;
    std::array<std::array<Rgb, 4>, 2> irradiance;
  };
  float pixels(Index face) const;
  float misprediction(Index face, Vec3 position, Rgb actual, const LightField& field) const;
  float contrast(Index face, const LightField& field) const;
  float error_at_t_vertices(Index face, const LightField& field) const;
  void take_probes(LightField& field, std::span<const float> urgencies);

  const Stage& stage_;
  const Mesh& mesh_;
  const Importance& importance_;
  const VertexLight& light_;
  std::vector<float> errors_;  // For each face; negative for an unsplit piece.
  std::vector<bool> probed_;   // For each face.
  std::vector<Mark> probes_;
  std::size_t shadow_probes_;
  std::vector<Rgb> probe_irradiance_;  // Negative until it is evaluated.
  std::vector<Parent> parents_;
};

/// The classic rule: above 1 where a vertex's brightness differs from its face's mean by more than `tolerance`.
std::vector<float> gradient_urgencies(const Mesh& mesh, const Importance& importance, const VertexLight& light,
                                      float tolerance);

}  // namespace lambent
