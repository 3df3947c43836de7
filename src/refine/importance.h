#pragma once

#include "refine/marks.h"
#include "refine/problem.h"

namespace lambent {

/// How many pixels each face fills, estimated from the samples. A face too small to be sampled is taken to be seen
/// as much as its parent, or at first as much as its cluster.
class Importance {
 public:
  Importance(const Problem& problem, const Mesh& mesh);

  void follow(const Splits& splits, const Mesh& mesh);

  /// Pixels for each unit of area; 0 for a face that no viewer can see, which gets no light.
  Table<Face, float> density;
  std::vector<Mark> samples;

 private:
  float blend(float pixels, float area, float expected_density) const;

  const Problem& problem_;
  float prior_pixels_;
};

}  // namespace lambent
