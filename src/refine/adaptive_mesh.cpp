#include "refine/adaptive_mesh.h"

#include "core/parallel.h"
#include "refine/assemble.h"
#include "refine/shadow_edges.h"

namespace lambent {
namespace {

// The classic rule's tolerance at a fineness of 1.
constexpr double gradient_tolerance = 0.05;

}  // namespace

AdaptiveMesh::AdaptiveMesh(const Stage& stage, Mesh pieces, const SolveSettings& settings)
    : stage_(stage),
      settings_(settings),
      mesh_(std::move(pieces)),
      importance_(stage, mesh_),
      light_(stage, mesh_, importance_) {}

void AdaptiveMesh::light_with(LightField& field) {
  field_ = &field;
  light_.relight(field);
  if (errors_) errors_->use(field);
}

std::vector<Index> AdaptiveMesh::choose(const Effort& effort, std::size_t most_elements) {
  if (settings_.split == SplitRule::interpolation && !errors_)
    errors_.emplace(stage_, mesh_, importance_, light_).use(*field_);
  const std::vector<float> urgencies =
      errors_ ? errors_->urgencies(*field_, effort)
              : gradient_urgencies(mesh_, importance_, light_,
                                   float(settings_.tolerance.value_or(gradient_tolerance / effort.fineness)));
  auto chosen = parallel_collect<Index>(urgencies.size(), 8192, [&](Index element, auto& found) {
    if (urgencies[element] > 1 && can_split(mesh_.outline(element))) found.push_back(element);
  });
  // When memory is short, a pass uses half of what is left, so that the next can spend the rest where it matters more.
  const std::size_t room = (most_elements - std::min(most_elements, mesh_.elements.size())) / 6;
  if (chosen.size() > room) {
    is_full_ = true;
    std::ranges::nth_element(chosen, chosen.begin() + std::ptrdiff_t(room), std::greater(),
                             [&](Index element) { return urgencies[element]; });
    chosen.resize(room < most_elements / 1000 ? 0 : room);
    std::ranges::sort(chosen);
  }
  return chosen;
}

std::size_t AdaptiveMesh::pass(const Effort& effort, std::size_t most_elements) {
  const std::vector<Index> chosen = choose(effort, most_elements);
  if (chosen.empty()) return 0;
  if (errors_) errors_->remember_parents(chosen);
  Splits splits{{}, std::vector<Index>(mesh_.elements.size(), no_index)};
  std::vector<Index> children;
  for (const Index element : chosen) {
    splits.family_of[element] = Index(splits.families.size());
    const Children family =
        splits.families.emplace_back(errors_ ? split_by_shape(mesh_, element) : split_in_four(mesh_, element));
    for (int k = 0; k < family.count; ++k) children.push_back(family[k]);
  }
  importance_.follow(splits, mesh_);
  light_.follow(splits);
  light_.light_corners(children, *field_);
  if (errors_) errors_->follow(splits, *field_);
  return chosen.size();
}

void AdaptiveMesh::straighten_shadows() {
  if (stage_.scene.suns.empty() && stage_.scene.point_lights.empty()) return;
  if (!errors_ || settings_.keep_t_vertices || is_full_) return;
  light_.light_t_vertices(*field_);
  pin_shadow_edges(mesh_, stage_, importance_, light_, *field_);
}

std::vector<float> AdaptiveMesh::proneness() const {
  constexpr float hard_pixels = 16;  // An element of this many pixels errs about three times as much as a large one.
  constexpr float most = 12;
  std::vector<float> result(importance_.glimpses.size());
  parallel_for(result.size(), 4096, [&](Index k) {
    const Index face = importance_.glimpses[k].face;
    result[k] =
        std::min(1 + 2 * std::sqrt(hard_pixels / (mesh_.outline(face / 2).area() * importance_.density[face])), most);
  });
  return result;
}

LitMesh AdaptiveMesh::rough_mesh(SolveStats& stats) const { return assemble(mesh_, importance_, light_, true, stats); }

LitMesh AdaptiveMesh::lit_mesh(SolveStats& stats) {
  if (!settings_.keep_t_vertices) light_.light_t_vertices(*field_);
  return assemble(mesh_, importance_, light_, settings_.keep_t_vertices, stats);
}

}  // namespace lambent
