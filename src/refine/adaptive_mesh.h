#pragma once

#include "refine/solution.h"
#include "refine/split_rule.h"

namespace lambent {

/// The mesh and its light, refined one pass at a time.
class AdaptiveMesh {
 public:
  AdaptiveMesh(const Stage& stage, Mesh pieces, const SolveSettings& settings);

  /// Takes all its light from this field from now on. The field must outlive its use.
  void light_with(LightField& field);

  /// Splits the elements that the rule picks, the most urgent first if `most_elements` is too few for all of them.
  /// Returns how many it split.
  std::size_t pass(const Effort& effort, std::size_t most_elements);

  /// A last touch after the passes, for the hard shadows of suns and point lights.
  void straighten_shadows();

  LitMesh lit_mesh(SolveStats& stats);
  /// With its T-vertices kept, which needs no new light.
  LitMesh rough_mesh(SolveStats& stats) const;

  /// For each glimpse, a rough guess at its error, in no unit. Small elements are where the light is hard.
  std::vector<float> proneness() const;

  const Importance& importance() const { return importance_; }
  /// Whether a pass has had to leave elements unsplit.
  bool is_full() const { return is_full_; }

 private:
  std::vector<Index> choose(const Effort& effort, std::size_t most_elements);

  const Stage& stage_;
  const SolveSettings& settings_;
  Mesh mesh_;
  Importance importance_;
  VertexLight light_;
  std::optional<InterpolationErrors> errors_;
  LightField* field_ = nullptr;
  bool is_full_ = false;
};

}  // namespace lambent
