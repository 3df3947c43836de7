#include "refine/vertex_light.h"

#include <utility>

#include "core/parallel.h"

namespace lambent {
namespace {

// Normals within a degree and a half of each other share their light.
constexpr float same_normal = 0.99966F;
// A vertex is sampled this many pixels inside its element, so that it is on the right side of a wall that stands on it.
constexpr float inset_pixels = 0.08F;
constexpr float contact_inset_pixels = 0.5F;
constexpr float most_inset_pixels = 3;

// The owner of a sample that is on no contact.
constexpr Face any_face{no_index};

constexpr std::size_t elements_at_once = 65536;

}  // namespace

VertexLight::VertexLight(const Problem& problem, const Mesh& mesh, const Importance& importance)
    : corners(2 * mesh.elements.size()),
      problem_(problem),
      mesh_(mesh),
      importance_(importance),
      pieces_(all_elements()) {}

void VertexLight::follow(const Splits& splits) {
  pieces_.resize(mesh_.elements.size());
  corners.resize(2 * mesh_.elements.size());
  for (const Children& children : splits.families)
    for (int k = 1; k < children.count; ++k) pieces_[children[k]] = pieces_[children.parent];
}

VertexLight::Key VertexLight::key_of(Face face, Index vertex) const {
  const int side = side_of(face);
  return {shading_normal(problem_.scene, mesh_.elements[element_of(face)].polygons, side, mesh_.positions[vertex]),
          mesh_.on_contact[vertex] ? face_of(pieces_[element_of(face)], side) : any_face, vertex};
}

Index VertexLight::find(const Key& key) const {
  Index sample = first_sample_[key.vertex];
  while (sample != no_index &&
         (samples_[sample].owner != key.owner || dot(samples_[sample].normal, key.normal) < same_normal))
    sample = samples_[sample].next;
  return sample;
}

Query VertexLight::query_at(Face face, Vec3 position, float pixels) const {
  return {position, mesh_.elements[element_of(face)].polygons, face_of(pieces_[element_of(face)], side_of(face)),
          importance_.density[face], pixels};
}

Query VertexLight::query_on_border(Face face, Vec3 position, bool on_contact) const {
  const Outline outline = mesh_.outline(element_of(face));
  const Vec3 inward = outline.centre() - position;
  const float pixel = problem_.survey.viewing.pixel_size(position) / length(inward);
  const float width = outline.area() / outline.diameter();
  const bool may_meet_a_wall = on_contact || mesh_.elements[element_of(face)].patch_edges != 0;
  const float clear_of_edges = may_meet_a_wall ? 3 * problem_.clearances[pieces_[element_of(face)]] / width : 0;
  const float inset =
      std::clamp(clear_of_edges, (on_contact ? contact_inset_pixels : inset_pixels) * pixel, most_inset_pixels * pixel);
  return query_at(face, position + std::min(inset, 0.4F) * inward, outline.area() * importance_.density[face]);
}

void VertexLight::light(std::span<const Index> elements, bool t_vertices, LightField& field) {
  struct Need {
    Key key;
    Face face;
    int corner;  // -1 for a T-vertex.
  };
  first_sample_.resize(mesh_.positions.size(), no_index);
  const std::size_t first_new = samples_.size();
  std::vector<std::pair<Face, Index>> askers;  // And their vertices.
  for (std::size_t first = 0; first < elements.size(); first += elements_at_once) {
    const auto some = elements.subspan(first, std::min(elements_at_once, elements.size() - first));
    const auto needs = parallel_collect<Need>(2 * some.size(), 1024, [&](std::size_t k, auto& found) {
      const Face face = face_of(some[k / 2], int(k % 2));
      if (importance_.density[face] == 0) return;
      const Element& element = mesh_.elements[element_of(face)];
      for (int corner = 0; corner < element.count; ++corner) {
        if (t_vertices) {
          mesh_.for_each_inner_stop(element.edges[corner], [&](Index stop) {
            if (const Key key = key_of(face, mesh_.stops[stop].vertex); find(key) == no_index)
              found.push_back({key, face, -1});
          });
        } else if (const Key key = key_of(face, element.edges[corner].vertex);
                   (corners[face][corner] = find(key)) == no_index) {
          found.push_back({key, face, corner});
        }
      }
    });
    for (const auto& [key, face, corner] : needs) {
      Index sample = find(key);
      if (sample == no_index) {
        sample = Index(samples_.size());
        samples_.push_back({key.normal, key.owner, std::exchange(first_sample_[key.vertex], sample)});
        askers.emplace_back(face, key.vertex);
      } else if (sample >= first_new &&
                 importance_.density[face] > 2 * importance_.density[askers[sample - first_new].first]) {
        askers[sample - first_new].first = face;
      }
      if (corner >= 0) corners[face][corner] = sample;
    }
  }
  irradiance.resize(samples_.size());
  const auto query = [&](std::size_t k) {
    const auto [face, vertex] = askers[k];
    return query_on_border(face, mesh_.positions[vertex], mesh_.on_contact[vertex]);
  };
  // A T-vertex lies between corners that have their records.
  field.evaluate(query, std::span(irradiance).subspan(first_new), !t_vertices);
}

void VertexLight::relight(LightField& field) {
  first_sample_.clear();
  samples_.clear();
  light_corners(all_elements(), field);
}

std::vector<Index> VertexLight::all_elements() const {
  std::vector<Index> all(mesh_.elements.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::array<Rgb, 4> VertexLight::corner_irradiance(Face face) const {
  std::array<Rgb, 4> values{};
  for (int k = 0; k < mesh_.elements[element_of(face)].count; ++k) values[k] = irradiance[corners[face][k]];
  return values;
}

}  // namespace lambent
