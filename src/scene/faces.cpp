#include "scene/faces.h"

#include "scene/ear_clipping.h"

namespace lambent {
namespace {

constexpr double float_step = std::numeric_limits<float>::epsilon();
constexpr double print_error = 1e-5;           // Of a face's size: what six printed digits leave of flatness.
constexpr double largest_bend = 2e-3;          // Of a face's size: more would show in the shading, whatever caused it.
constexpr double widest_quad_corner = -0.866;  // The cosine of 150 degrees; wider corners subdivide badly.
constexpr float one_plane_cosine = 0.9999F;    // Under a degree: a quick first test of two triangles.

struct Corner {
  Index source;  // In the shape.
  Index vertex;
  Vec3d point;
};
using Outline = std::span<const Corner>;

struct Measure {
  Vec3d normal{0};
  double twice_area = 0;
  double size = 0;
  double rounding = 0;  // How far rounding to floats may have moved a corner.

  explicit Measure(Outline outline) {
    for (std::size_t k = 1; k < outline.size(); ++k) {
      const Vec3d spoke = outline[k].point - outline[0].point;
      normal += cross(outline[k - 1].point - outline[0].point, spoke);
      size = std::max(size, dot(spoke, spoke));
    }
    size = std::sqrt(size);
    twice_area = length(normal);
    if (twice_area > 0) normal *= 1 / twice_area;
    rounding = float_step * (largest_coordinate(outline[0].point) + size);
  }
  bool has_area() const { return twice_area > 0.5 * rounding * size && twice_area > std::numeric_limits<float>::min(); }
  double tolerance() const { return std::min(4 * rounding + print_error * size, largest_bend * size); }
};

bool is_flat(Outline outline, const Measure& measure) {
  return std::ranges::all_of(outline, [&](const Corner& corner) {
    return std::abs(dot(corner.point - outline[0].point, measure.normal)) <= measure.tolerance();
  });
}

bool is_convex(Outline outline, const Measure& measure) {
  const auto turns_left = [&](Vec3d in, Vec3d out) {
    return dot(cross(in, out), measure.normal) >= -2 * measure.rounding * length(in + out);
  };
  const std::size_t count = outline.size();
  for (std::size_t k = 0; k < count; ++k) {
    const Vec3d here = outline[k].point;
    const Vec3d in = here - outline[(k + count - 1) % count].point;
    const Vec3d out = outline[(k + 1) % count].point - here;
    const bool doubles_back = dot(in, out) < 0 && dot(cross(in, out), measure.normal) <= 0;
    // The fan's test catches a star, which turns left at every corner.
    if (doubles_back || !turns_left(in, out) || !turns_left(here - outline[0].point, out)) return false;
  }
  return true;
}

bool has_good_corners(const std::array<Corner, 4>& quad, Vec3d normal) {
  for (std::size_t k = 0; k < 4; ++k) {
    const Vec3d ahead = quad[(k + 1) % 4].point - quad[k].point;
    const Vec3d behind = quad[(k + 3) % 4].point - quad[k].point;
    if (dot(cross(ahead, behind), normal) <= 0) return false;
    if (dot(ahead, behind) < widest_quad_corner * std::sqrt(dot(ahead, ahead) * dot(behind, behind))) return false;
  }
  return true;
}

class Cleaner {
 public:
  explicit Cleaner(const Instance& instance) : shape_(*instance.shape), keep_triangles_(instance.keep_triangles) {}

  void add(Outline outline, Index run) {
    run_ = run;
    if (outline.size() == 3) {
      result.repairs.no_area += add_triangle({outline[0], outline[1], outline[2]}) ? 0 : 1;
      return;
    }
    const Measure measure(outline);
    if (!measure.has_area()) {  // A bow tie's halves cancel, yet each is a surface.
      ++(add_fan(outline) ? result.repairs.concave : result.repairs.no_area);
    } else if (!is_convex(outline, measure)) {
      ++result.repairs.concave;
      add_ears(outline, measure);
    } else if (!is_flat(outline, measure)) {
      ++result.repairs.bent;
      if (outline.size() == 4 && has_good_diagonal(outline)) {
        add_fan(outline);
      } else {
        add_ears(outline, measure);
      }
    } else {
      emit(outline, measure.normal);
    }
  }

  CleanFaces result;

 private:
  void emit(Outline outline, Vec3d normal) {
    result.faces.push_back({normal, Index(outline.size()), run_});
    for (const Corner& corner : outline) result.corners.push_back(corner.source);
  }

  static bool has_good_diagonal(Outline quad) {
    return Measure(quad.first(3)).has_area() && Measure(std::array{quad[0], quad[2], quad[3]}).has_area();
  }

  bool add_fan(Outline outline) {
    bool any = false;
    for (std::size_t k = 2; k < outline.size(); ++k) any |= add_triangle({outline[0], outline[k - 1], outline[k]});
    return any;
  }

  void add_ears(Outline outline, const Measure& measure) {
    const glm::dmat3 axes(y_toward(measure.normal));
    std::vector<Vec2d> flat;
    for (const Corner& corner : outline)
      flat.emplace_back(dot(corner.point - outline[0].point, axes[2]), dot(corner.point - outline[0].point, axes[0]));
    for (const auto& [a, b, c] : clip_ears(flat, 2 * measure.rounding))
      add_triangle({outline[a], outline[b], outline[c]});
  }

  bool add_triangle(const std::array<Corner, 3>& triangle) {
    const Measure measure(triangle);
    if (!measure.has_area()) return false;
    if (!keep_triangles_ && join_to_last(triangle, measure.normal)) return true;
    emit(triangle, measure.normal);
    last_triangle_ = triangle;
    return true;
  }

  bool same(const Corner& a, const Corner& b) const {
    if (a.vertex != b.vertex) return false;
    const Vec2* uv_a = shape_.uv_at(a.source);
    const Vec2* uv_b = shape_.uv_at(b.source);
    return (uv_a == uv_b || (uv_a != nullptr && uv_b != nullptr && *uv_a == *uv_b)) &&
           shape_.normal_at(a.source) == shape_.normal_at(b.source) &&
           shape_.colour_at(a.source) == shape_.colour_at(b.source);
  }

  /// The shared edge becomes the diagonal 0-2, so the quad's fan is the two triangles again.
  bool join_to_last(const std::array<Corner, 3>& next, Vec3 normal) {
    if (result.faces.empty() || result.faces.back().corner_count != 3 || result.faces.back().run != run_) return false;
    if (dot(result.faces.back().normal, normal) < one_plane_cosine) return false;
    const auto& last = last_triangle_;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        if (!same(last[i], next[j]) || !same(last[(i + 2) % 3], next[(j + 1) % 3])) continue;
        const std::array quad{last[i], last[(i + 1) % 3], last[(i + 2) % 3], next[(j + 2) % 3]};
        const Measure measure(quad);
        if (!is_flat(quad, measure) || !has_good_corners(quad, measure.normal)) return false;
        result.faces.pop_back();
        result.corners.resize(result.corners.size() - 3);
        emit(quad, measure.normal);
        return true;
      }
    }
    return false;
  }

  const Shape& shape_;
  bool keep_triangles_;
  Index run_ = 0;
  std::array<Corner, 3> last_triangle_{};
};

}  // namespace

CleanFaces clean_faces(const FaceRange& range, std::span<const Vec3> positions, std::span<const Index> welded) {
  const Shape& shape = *range.instance->shape;
  const bool mirrored = determinant(glm::dmat3(range.instance->transform)) < 0;
  Cleaner cleaner(*range.instance);
  cleaner.result.faces.reserve(range.end - range.begin);
  cleaner.result.corners.reserve(shape.face_starts[range.end] - shape.face_starts[range.begin]);
  auto run = Index(std::ranges::upper_bound(shape.run_starts, range.begin) - shape.run_starts.begin() - 1);
  std::vector<Corner> outline;
  for (Index face = range.begin; face < range.end; ++face) {
    while (run + 1 < shape.run_starts.size() && shape.run_starts[run + 1] <= face) ++run;
    outline.clear();
    for (Index corner = shape.face_starts[face]; corner < shape.face_starts[face + 1]; ++corner) {
      const Index vertex = welded[range.first_vertex + shape.corner_positions[corner]];
      if (outline.empty() || outline.back().vertex != vertex) outline.push_back({corner, vertex, positions[vertex]});
    }
    if (outline.size() > 1 && outline.back().vertex == outline.front().vertex) outline.pop_back();
    if (outline.size() < 3) {
      ++cleaner.result.repairs.no_area;
      continue;
    }
    cleaner.result.repairs.repeated_corners += shape.face(face).size() - outline.size();
    if (mirrored) std::reverse(outline.begin() + 1, outline.end());
    cleaner.add(outline, run);
  }
  return std::move(cleaner.result);
}

}  // namespace lambent
