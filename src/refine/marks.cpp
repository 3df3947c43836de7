#include "refine/marks.h"

#include "core/parallel.h"

namespace lambent {

void follow_splits(std::span<Mark> marks, const Splits& splits, const Mesh& mesh, const Scene& scene) {
  parallel_for(marks.size(), 2048, [&](std::size_t k) {
    Mark& mark = marks[k];
    const Index family = splits.family_of[element_of(mark.face)];
    if (family == no_index) return;
    const Children& children = splits.families[family];
    const Vec3 normal = scene.polygons[mesh.elements[children.parent].polygons[0]].normal;
    float deepest = -infinity;
    for (int child = 0; child < children.count && deepest < 0; ++child) {
      const float depth = mesh.outline(children[child]).depth_of(mark.position, normal);
      if (depth > deepest)
        std::tie(deepest, mark.face) = std::pair(depth, face_of(children[child], side_of(mark.face)));
    }
  });
}

}  // namespace lambent
