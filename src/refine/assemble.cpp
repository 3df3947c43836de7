#include "refine/assemble.h"

#include <utility>

#include "core/parallel.h"

namespace lambent {
namespace {

class ElementAssembler {
 public:
  ElementAssembler(const Mesh& mesh, const Importance& importance, const VertexLight& light, bool keep_t_vertices)
      : mesh_(mesh), importance_(importance), light_(light), keep_t_vertices_(keep_t_vertices) {}

  void write(Index index, Triangle* triangles, TriangleLight* lights) {
    const Element& element = mesh_.elements[index];
    trace_border(mesh_, element, !keep_t_vertices_, border_);
    shades_.clear();
    const int main_side =
        importance_.density[face_of(index, back)] > importance_.density[face_of(index, front)] ? back : front;
    for (const int side : {front, back}) find_samples(face_of(index, side), samples_[side]);
    if (samples_[main_side][0] != no_index)
      for (const Index sample : samples_[main_side]) shades_.push_back(sum(light_.irradiance[sample]));
    triangulate_border(mesh_, border_, shades_, places_);
    for (const auto& places : places_) {
      *triangles = {{}, element.polygons};
      *lights = {{}, index, 0, 0};
      for (int k = 0; k < 3; ++k) {
        triangles->vertices[k] = border_[places[k]].vertex;
        for (const int side : {front, back}) lights->corners[side][k] = samples_[side][places[k]];
        const unsigned shared = border_[places[k]].edges & border_[places[(k + 1) % 3]].edges;
        lights->element_edges |= std::uint8_t(int(shared != 0) << k);
        lights->patch_edges |= std::uint8_t(int((shared & element.patch_edges) != 0) << k);
      }
      ++triangles;
      ++lights;
    }
  }

 private:
  void find_samples(Face face, std::vector<Index>& samples) const {
    samples.assign(border_.size(), no_index);
    if (importance_.density[face] == 0) return;
    for (std::size_t k = 0, corner = 0; k < border_.size(); ++k)
      samples[k] =
          std::has_single_bit(border_[k].edges) ? light_.find(face, border_[k].vertex) : light_.corners[face][corner++];
  }

  const Mesh& mesh_;
  const Importance& importance_;
  const VertexLight& light_;
  bool keep_t_vertices_;
  std::vector<BorderVertex> border_;
  std::array<std::vector<Index>, 2> samples_;
  std::vector<float> shades_;
  std::vector<std::array<Index, 3>> places_;
};

}  // namespace

LitMesh assemble(const Mesh& mesh, const Importance& importance, const VertexLight& light, bool keep_t_vertices,
                 SolveStats& stats) {
  std::vector<Index> starts(mesh.elements.size());  // First the T-vertices of each element, then its first triangle.
  parallel_for(starts.size(), 4096, [&](Index k) {
    for (int edge = 0; edge < mesh.elements[k].count; ++edge)
      mesh.for_each_inner_stop(mesh.elements[k].edges[edge], [&](Index) { ++starts[k]; });
  });

  stats.t_vertices = 0;
  std::array<Index, 2> totals{};  // Of visible and of covered triangles.
  for (Index k = 0; k < starts.size(); ++k) {
    stats.t_vertices += starts[k];
    if (keep_t_vertices) starts[k] = 0;
    Index& total = totals[int(mesh.elements[k].covered)];
    starts[k] = std::exchange(total, total + starts[k] + mesh.elements[k].count - 2);
  }

  stats.elements = mesh.elements.size();
  stats.vertices = mesh.positions.size();

  const std::size_t count = totals[0] + totals[1];
  LitMesh lit{
      {mesh.positions, std::vector<Triangle>(count)}, totals[0], std::vector<TriangleLight>(count), light.irradiance};
  parallel_blocks(starts.size(), 1024, [&](std::size_t begin, std::size_t end) {
    ElementAssembler assembler(mesh, importance, light, keep_t_vertices);
    for (auto k = Index(begin); k < end; ++k) {
      const Index first = starts[k] + (mesh.elements[k].covered ? totals[0] : 0);
      assembler.write(k, &lit.surface.triangles[first], &lit.light[first]);
    }
  });
  return lit;
}

Rgb shown_irradiance(const LitMesh& lit, const Mark& mark) {
  const auto visible = std::span(lit.light).first(lit.visible_triangles);
  Rgb irradiance(0);
  float deepest = -infinity;
  const auto first =
      std::ranges::lower_bound(visible, element_of(mark.face), {}, &TriangleLight::element) - visible.begin();
  for (auto triangle = Index(first); triangle < visible.size() && visible[triangle].element == element_of(mark.face);
       ++triangle) {
    const Vec3 weights = lit.surface.weights_at(triangle, mark.position);
    const float depth = min_component(weights);
    if (depth > deepest)
      std::tie(deepest, irradiance) =
          std::pair(depth, lit.irradiance_at(triangle, side_of(mark.face), weights.y, weights.z));
  }
  return irradiance;
}

}  // namespace lambent
