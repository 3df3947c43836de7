#include "scene/normals.h"

#include "core/buckets.h"
#include "core/groups.h"
#include "core/parallel.h"

namespace lambent {
namespace {

constexpr std::size_t block = 1 << 12;
constexpr float snap_cosine = 0.99996F;   // Half a degree, which changes the light by under 1% at 45 degrees.
constexpr float grazing_cosine = 0.02F;   // A normal this near to its face's plane has no side.
constexpr std::size_t crowded_edge = 16;  // An edge of more faces than this is a crease, which bounds the work.

/// The faces around one vertex.
class Fan {
 public:
  Fan(Scene& scene, std::span<const float> crease_cosines) : scene_(scene), crease_cosines_(crease_cosines) {}

  void smooth(std::span<const Index> corners, std::span<const Index> polygon_of) {
    faces_.clear();
    spokes_.clear();
    for (const Index corner : corners) {
      const Polygon& polygon = scene_.polygons[polygon_of[corner]];
      const Index last = polygon.first_corner + polygon.corner_count - 1;
      const Index ahead = scene_.corner_positions[corner == last ? polygon.first_corner : corner + 1];
      const Index behind = scene_.corner_positions[corner == polygon.first_corner ? last : corner - 1];
      spokes_.push_back(std::uint64_t(ahead) << 32 | 2 * faces_.size());
      spokes_.push_back(std::uint64_t(behind) << 32 | (2 * faces_.size() + 1));
      faces_.push_back({polygon.normal, crease_cosines_[polygon_of[corner]], polygon.object, ahead, behind});
    }
    find_joins();
    if (joins_.empty()) return;

    // Each face counts as two sides, so that one wound the wrong way still joins its neighbours.
    Groups sides(2 * faces_.size());
    for (const auto& [a, b] : joins_) {
      sides.join(a, b);
      sides.join(a ^ 1, b ^ 1);
    }
    sums_.assign(2 * faces_.size(), Vec3(0));
    const Vec3 here = scene_.positions[scene_.corner_positions[corners[0]]];
    for (Index k = 0; k < faces_.size(); ++k) {
      const Vec3 ahead = scene_.positions[faces_[k].ahead] - here;
      const Vec3 behind = scene_.positions[faces_[k].behind] - here;
      const float angle = std::atan2(std::abs(dot(cross(ahead, behind), faces_[k].normal)), dot(ahead, behind));
      sums_[sides.find(2 * k)] += angle * faces_[k].normal;
      sums_[sides.find(2 * k + 1)] -= angle * faces_[k].normal;
    }
    for (Index k = 0; k < faces_.size(); ++k) scene_.corner_normals[corners[k]] = sums_[sides.find(2 * k)];
  }

 private:
  struct Face {
    Vec3 normal;
    float crease_cosine;
    Index object, ahead, behind;
  };

  void find_joins() {
    joins_.clear();
    std::ranges::sort(spokes_);
    for (std::size_t begin = 0, end = 0; begin < spokes_.size(); begin = end) {
      while (end < spokes_.size() && spokes_[end] >> 32 == spokes_[begin] >> 32) ++end;
      if (end - begin > crowded_edge) continue;
      for (std::size_t i = begin; i < end; ++i)
        for (std::size_t j = begin; j < i; ++j) join_if_flat(Index(spokes_[i]), Index(spokes_[j]));
    }
  }

  void join_if_flat(Index spoke_a, Index spoke_b) {
    const Face& a = faces_[spoke_a / 2];
    const Face& b = faces_[spoke_b / 2];
    const bool flipped = spoke_a % 2 == spoke_b % 2;
    const float cosine = flipped ? -dot(a.normal, b.normal) : dot(a.normal, b.normal);
    if (a.object == b.object && cosine > std::max(a.crease_cosine, b.crease_cosine))
      joins_.emplace_back(spoke_a & ~1U, (spoke_b & ~1U) + (flipped ? 1 : 0));
  }

  Scene& scene_;
  std::span<const float> crease_cosines_;
  std::vector<Face> faces_;
  std::vector<std::uint64_t> spokes_;  // The far vertex, then twice the face, plus 1 for the edge that arrives.
  std::vector<std::pair<Index, Index>> joins_;
  std::vector<Vec3> sums_;
};

}  // namespace

void add_crease_normals(Scene& scene, std::span<const float> crease_cosines) {
  std::vector<Index> polygon_of(scene.corner_positions.size(), no_index);
  parallel_for(scene.polygons.size(), block, [&](std::size_t p) {
    const Polygon& polygon = scene.polygons[p];
    for (Index corner = polygon.first_corner; corner < polygon.first_corner + polygon.corner_count; ++corner)
      if (crease_cosines[p] < 1 && scene.corner_normals[corner] == Vec3(0)) polygon_of[corner] = Index(p);
  });
  const Buckets by_vertex(scene.positions.size(), polygon_of.size(), [&](Index corner) {
    return polygon_of[corner] == no_index ? no_index : scene.corner_positions[corner];
  });
  parallel_blocks(scene.positions.size(), block, [&](std::size_t begin, std::size_t end) {
    Fan fan(scene, crease_cosines);
    for (std::size_t vertex = begin; vertex < end; ++vertex)
      if (by_vertex[vertex].size() > 1) fan.smooth(by_vertex[vertex], polygon_of);
  });
}

void settle_normals(Scene& scene) {
  parallel_for(scene.polygons.size(), block, [&](std::size_t p) {
    Polygon& polygon = scene.polygons[p];
    for (Vec3& normal : std::span(scene.corner_normals).subspan(polygon.first_corner, polygon.corner_count)) {
      const float size = length(normal);
      const float along = dot(normal, polygon.normal);
      const bool bends = std::abs(along) < snap_cosine * size && std::abs(along) > grazing_cosine * size;
      normal = bends ? normal * (1 / std::copysign(size, along)) : polygon.normal;
      polygon.smooth |= bends;
    }
  });
}

}  // namespace lambent
