#pragma once

#include "refine/marks.h"
#include "refine/stage.h"

namespace lambent {

/// How many pixels each face fills, estimated from the glimpses. A face too small to be glimpsed is taken to be seen
/// as much as its parent, or at first as much as its cluster.
class Importance {
 public:
  Importance(const Stage& stage, const Mesh& mesh);

  void follow(const Splits& splits, const Mesh& mesh);

  /// Pixels for each unit of area; 0 for a face that no viewer can see, which gets no light.
  std::vector<float> density;
  std::vector<Mark> glimpses;

 private:
  float blend(float pixels, float area, float expected_density) const;

  const Stage& stage_;
  float prior_pixels_;
};

}  // namespace lambent
