#include "mesh/cut.h"

#include "core/parallel.h"
#include "mesh/contacts.h"
#include "mesh/split.h"
#include "mesh/tangles.h"

namespace lambent {
namespace {

// A contact shorter than this share of its element is closed in on by plain splits, since a cut runs right across.
constexpr float long_contact = 0.22F;
// A contact shorter than this many pixels is not worth a cut once its element is no larger than the second figure.
constexpr float short_contact_pixels = 2.5F;
constexpr float small_element_pixels = 12;
constexpr int deepest_cut = 80;
// A tangle is first split plainly, into tiles of this share of its size or with this few contacts. Rays cross a heap of
// 100 sheets in such tiles nearly three times as fast as in whole sheets or in slivers.
constexpr float tangle_tile = 0.15F;
constexpr std::size_t contacts_on_a_tile = 8;
// Elements whose contacts are found together: enough to share among threads, and few enough to hold in a tangle.
constexpr std::size_t batch = 256;

class Cutter {
 public:
  Cutter(Mesh& mesh, const Scene& scene, const ContactFinder& finder, const Viewing& viewing, Allowance& allowance)
      : mesh_(mesh), scene_(scene), finder_(finder), viewing_(viewing), allowance_(allowance), seen_(viewing) {}

  /// The contacts of an element are consecutive.
  void cut_all(std::span<const Contact> contacts) {
    for (auto first = contacts.begin(); first != contacts.end();) {
      const auto last =
          std::find_if(first, contacts.end(), [&](const Contact& next) { return next.element != first->element; });
      cut(first->element, {first, last}, 0, 0);
      first = last;
    }
  }

 private:
  /// `tangle_size` is the diameter of the ancestor that was found to lie in a tangle, or 0.
  void cut(Index element, std::span<const Contact> candidates, float tangle_size, int depth) {
    const Outline outline = mesh_.outline(element);
    const Index polygon = mesh_.elements[element].polygons[0];
    const Vec3 normal = scene_.polygons[polygon].normal;
    const float tolerance = touching_distance(outline.box());
    const ContactFinder::Overlap overlap = finder_.overlap_of_all(polygon, outline);
    if (overlap.covered) return;
    // The whole contact is passed down, because a short part of it gives a poor direction.
    std::vector<Contact> contacts, parts;
    for (const Contact& candidate : candidates) {
      // The face that lies behind all of the element hides those before it.
      if (overlap.behind != polygon && candidate.layer < overlap.behind && !finder_.covers(candidate.layer, polygon))
        continue;
      const auto part = clip(candidate, outline, normal, tolerance);
      if (!part || marks_an_edge(element, outline, *part, 3 * tolerance)) continue;
      const std::array<float, 4> offsets = offsets_from(candidate, outline, normal, 2 * tolerance);
      if (std::ranges::min(offsets) == 0 || std::ranges::max(offsets) == 0) continue;
      contacts.push_back(candidate);
      parts.push_back(*part);
    }
    if (contacts.empty()) return;
    if (depth == deepest_cut || !can_split(outline) || !allowance_.permits(mesh_.elements.size()))
      return mark_border(element);

    const float pixel = viewing_.pixel_size(outline.box());
    if (tangle_size == 0 && is_tangle(parts, outline, normal, pixel)) tangle_size = outline.diameter();
    const auto cut_each = [&](const Children& children) {
      for (int k = 0; k < children.count; ++k) cut(children[k], contacts, tangle_size, depth + 1);
    };
    const float diameter = outline.diameter();
    if (tangle_size > 0 && diameter > tangle_tile * tangle_size && parts.size() > contacts_on_a_tile)
      return cut_each(split_by_shape(mesh_, element));
    if (tangle_size > 0 && !seen_.show(outline, normal)) {
      mark_border(element);
      // Even unseen, a face that lies on another must be counted once.
      for (auto* list : {&contacts, &parts})
        std::erase_if(*list, [](const Contact& one) { return one.layer == no_index; });
      if (contacts.empty()) return;
    }
    const auto span_of = [](const Contact& part) { return distance(part.from, part.to); };
    const auto chosen = std::ranges::max_element(parts, {}, span_of) - parts.begin();
    const float longest = span_of(parts[chosen]);
    const bool is_long = longest > long_contact * diameter;
    const bool is_small = diameter < small_element_pixels * pixel;
    const bool too_fine = is_small && std::ranges::none_of(contacts, &Contact::parts_colours) &&
                          longest < short_contact_pixels * pixel && (!is_long || contacts.size() > 2);
    if (too_fine) return mark_border(element);
    // Across a sliver, even a short contact spans the whole width.
    const bool spans = is_long || is_small || square(longest) > square(long_contact) * outline.area() * 8 ||
                       longest * diameter > 0.8F * outline.area();
    const std::array<float, 4> offsets = offsets_from(contacts[chosen], outline, normal, 2 * tolerance);
    cut_each(spans ? cut_along(element, outline, offsets, tolerance) : split_by_shape(mesh_, element));
  }

  /// Each corner's signed distance from the contact's line, or 0 where that is within the tolerance.
  static std::array<float, 4> offsets_from(const Contact& contact, const Outline& outline, Vec3 normal,
                                           float tolerance) {
    const Vec3 across = normalize(cross(normal, contact.to - contact.from));
    std::array<float, 4> offsets{};
    for (int k = 0; k < 4; ++k) {
      const float offset = dot(outline.corners[std::min(k, outline.count - 1)] - contact.from, across);
      offsets[k] = std::abs(offset) > tolerance ? offset : 0;
    }
    if (std::ranges::min(offsets) > 0 || std::ranges::max(offsets) < 0) offsets.fill(0);
    return offsets;
  }

  void mark(const Edge& edge) {
    for (const Index stop : {edge.first_stop, edge.last_stop}) mesh_.on_contact[mesh_.stops[stop].vertex] = true;
    mesh_.for_each_inner_stop(edge, [&](Index stop) { mesh_.on_contact[mesh_.stops[stop].vertex] = true; });
  }

  void mark_border(Index element) {
    for (int k = 0; k < mesh_.elements[element].count; ++k) mark(mesh_.elements[element].edges[k]);
  }

  bool marks_an_edge(Index element, const Outline& outline, const Contact& contact, float tolerance) {
    for (int k = 0; k < outline.count; ++k) {
      const auto on_edge = [&](Vec3 point) {
        return length_squared(cross(point - outline.corners[k], outline.edge(k))) <=
               square(tolerance) * length_squared(outline.edge(k));
      };
      if (!on_edge(contact.from) || !on_edge(contact.to)) continue;
      mark(mesh_.elements[element].edges[k]);
      return true;
    }
    return false;
  }

  Children cut_along(Index element, const Outline& outline, const std::array<float, 4>& offsets, float tolerance) {
    std::array<BorderPoint, 2> ends{};  // Where the border leaves the negative side, and the positive.
    for (int k = 0; k < outline.count; ++k) {
      const int next = (k + 1) % outline.count;
      if (offsets[k] == 0 || offsets[k] * offsets[next] > 0) continue;
      ends[int(offsets[k] > 0)] =
          offsets[next] == 0 ? BorderPoint{next, 0} : BorderPoint{k, offsets[k] / (offsets[k] - offsets[next])};
    }
    const auto share_an_edge = [&](BorderPoint a, BorderPoint b) {
      return a.edge == b.edge || (b.along == 0 && b.edge == (a.edge + 1) % outline.count);
    };
    if (share_an_edge(ends[0], ends[1]) || share_an_edge(ends[1], ends[0])) return split_in_four(mesh_, element);
    return split_between(mesh_, element, ends[0], ends[1], tolerance, true);
  }

  Mesh& mesh_;
  const Scene& scene_;
  const ContactFinder& finder_;
  const Viewing& viewing_;
  Allowance& allowance_;
  SeenPlaces seen_;
};

}  // namespace

void cut_at_contacts(Mesh& mesh, const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                     Allowance allowance, const PolygonFilter& wanted) {
  ContactFinder finder(scene, edges);
  Cutter cutter(mesh, scene, finder, viewing, allowance);
  const auto cut = [&](std::span<const Index> elements) {
    for (std::size_t first = 0; first < elements.size() && allowance.has_time(); first += batch)
      cutter.cut_all(finder.find(mesh, elements.subspan(first, std::min(batch, elements.size() - first)), viewing));
  };
  std::vector<std::uint8_t> is_large(mesh.elements.size());
  parallel_for(is_large.size(), 4096, [&](Index k) { is_large[k] = std::uint8_t(finder.is_large(mesh, k, viewing)); });
  for (const bool large : {true, false}) {
    cut(parallel_collect<Index>(is_large.size(), 8192, [&](Index k, auto& found) {
      const Index polygon = mesh.elements[k].polygons[0];
      if (bool(is_large[k]) == large && (large || finder.was_met(polygon)) && (!wanted || wanted(polygon)))
        found.push_back(k);
    }));
  }
  parallel_for(mesh.elements.size(), 512, [&](Index k) {
    Element& element = mesh.elements[k];
    if (finder.shares_a_plane(element.polygons[0])) finder.settle_overlap(element, mesh.outline(element));
  });
}

}  // namespace lambent
