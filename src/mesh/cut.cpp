#include "mesh/cut.h"

#include "core/parallel.h"
#include "mesh/contacts.h"
#include "mesh/split.h"

namespace lambent {
namespace {

// A contact shorter than this share of its element is closed in on by plain splits, since a cut runs right across.
constexpr float long_contact = 0.22F;
// A contact shorter than this many pixels is not worth a cut once its element is no larger than the second figure.
constexpr float short_contact_pixels = 2.5F;
constexpr float small_element_pixels = 12;
constexpr int deepest_cut = 80;

class Cutter {
 public:
  Cutter(Mesh& mesh, const Scene& scene, const Viewing& viewing, std::size_t most)
      : mesh_(mesh), scene_(scene), viewing_(viewing), most_(most) {}

  void cut(Index element, std::span<const Contact> candidates, int depth = 0) {
    const Outline outline = mesh_.outline(element);
    const Vec3 normal = scene_.polygons[mesh_.elements[element].polygons[0]].normal;
    const float tolerance = touching_distance(outline.box());
    std::vector<Contact> contacts;
    std::array<float, 4> longest_offsets{};
    float longest = 0;
    for (const Contact& candidate : candidates) {
      const auto contact = clip(candidate, outline, normal, tolerance);
      if (!contact || marks_an_edge(element, outline, *contact, 3 * tolerance)) continue;
      const std::array<float, 4> offsets = offsets_from(candidate, outline, normal, 2 * tolerance);
      if (std::ranges::min(offsets) == 0 || std::ranges::max(offsets) == 0) continue;
      // The whole contact is passed down, because a short part of it gives a poor direction.
      contacts.push_back(candidate);
      if (const float span = distance(contact->from, contact->to); span > longest)
        std::tie(longest, longest_offsets) = std::pair(span, offsets);
    }
    if (contacts.empty()) return;

    const float pixel = viewing_.pixel_size(outline.box());
    const float diameter = outline.diameter();
    const bool is_long = longest > long_contact * diameter;
    const bool is_small = diameter < small_element_pixels * pixel;
    const bool too_fine = is_small && std::ranges::none_of(contacts, &Contact::parts_colours) &&
                          longest < short_contact_pixels * pixel && (!is_long || contacts.size() > 2);
    if (too_fine || depth == deepest_cut || mesh_.elements.size() >= most_ || !can_split(outline)) {
      for (int k = 0; k < outline.count; ++k) mark(mesh_.elements[element].edges[k]);
      return;
    }
    // Across a sliver, even a short contact spans the whole width.
    const bool spans = is_long || is_small || square(longest) > square(long_contact) * outline.area() * 8 ||
                       longest * diameter > 0.8F * outline.area();
    const Children children =
        spans ? cut_along(element, outline, longest_offsets, tolerance) : split_by_shape(mesh_, element);
    for (int k = 0; k < children.count; ++k) cut(children[k], contacts, depth + 1);
  }

 private:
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
  const Viewing& viewing_;
  std::size_t most_;
};

}  // namespace

void cut_at_contacts(Mesh& mesh, const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                     std::size_t most, const PolygonFilter& wanted) {
  const ContactFinder finder(scene, edges);
  const ContactFinder::Findings findings = finder.find(mesh, viewing, wanted);
  Cutter cutter(mesh, scene, viewing, most);
  const std::vector<Contact>& contacts = findings.contacts;
  for (auto first = contacts.begin(); first != contacts.end();) {
    const auto last =
        std::find_if(first, contacts.end(), [&](const Contact& next) { return next.element != first->element; });
    cutter.cut(first->element, {first, last});
    first = last;
  }
  parallel_for(mesh.elements.size(), 512, [&](Index k) {
    Element& element = mesh.elements[k];
    if (findings.shares_a_plane[element.polygons[0]]) finder.settle_overlap(element, mesh.outline(element));
  });
}

}  // namespace lambent
