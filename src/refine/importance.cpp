#include "refine/importance.h"

#include "core/parallel.h"

namespace lambent {
namespace {

// What is expected of a face weighs as much as this many glimpses of it.
constexpr float prior_glimpses = 2;
// The share of the greatest possible density that is expected of a face about which nothing else is known.
constexpr float usual_exposure = 0.25F;
// A face that found no viewer may still show a corner.
constexpr float hidden_exposure = 0.02F;
// A walker can come close to anything, so a small face counts for this many pixels, within so many times its due.
constexpr float walker_pixels = 0.4F;
constexpr float closest_walker = 4;
// A shell this small may show in some gap that no test finds, and is cheap to light.
constexpr float small_shell_pixels = 100;
// Several views of one place are served by much the same mesh as one.
constexpr float most_exposure = 2;
// A face this many pixels across may show at a corner while its centre is hidden.
constexpr float large_pixels = 6;
constexpr int rays_to_find_a_walker = 4;

bool faces_view(const Projection& view, const Outline& outline, Vec3 normal) {
  if (dot(view.position - outline.corners[0], normal) < -1e-3F * distance(view.position, outline.corners[0]))
    return false;
  const Vec2 half = (0.5F * view.size + 1.F) * view.pixel_angle;
  unsigned all_beyond = 0b1111;
  for (int k = 0; k < outline.count; ++k) {
    const Vec3 offset = outline.corners[k] - view.position;
    const Vec2 across(dot(offset, view.right), dot(offset, view.down));
    const Vec2 edge = half * dot(offset, view.forward);
    all_beyond &= unsigned(across.x > edge.x) | unsigned(across.x < -edge.x) << 1 | unsigned(across.y > edge.y) << 2 |
                  unsigned(across.y < -edge.y) << 3;
  }
  return all_beyond == 0;
}

/// Whether a ray from the face reaches a camera or, for a walker, a face that `is_seen`. The sky will do for a
/// face that is small enough for glimpses to have missed.
template <class IsSeen>
bool sees_a_viewer(const Stage& stage, const Mesh& mesh, Index face, std::span<const Projection> views,
                   const IsSeen& is_seen) {
  const Element& element = mesh.elements[face / 2];
  const Outline outline = mesh.outline(element);
  const float pixel = stage.survey.viewing.pixel_size(outline.box());
  const bool is_large = outline.diameter() > large_pixels * pixel;
  Random random(face, 44);
  for (int k = is_large ? 0 : outline.count; k <= outline.count; ++k) {
    const Vec3 position = k == outline.count ? outline.centre() : mix(outline.corners[k], outline.centre(), 0.02F);
    const Receiver from =
        receiver_at(stage.tracer, element.polygons, int(face % 2), position, stage.clearances[face / 2]);
    for (const Projection& view : views)
      if (const float reach = view.reach_from(from.origin);
          reach > 0 && !stage.tracer.blocked({from.origin, view.position - from.origin, reach}))
        return true;
    for (int ray = 0; views.empty() && ray < rays_to_find_a_walker; ++ray) {
      const Hit hit = stage.tracer.intersect(bounce(from, random.next2()));
      if (hit ? hit.distance > large_pixels * pixel && is_seen(stage.face_at(hit)) : !is_large) return true;
    }
  }
  return false;
}

struct Tally {
  float pixels = 0;
  float area = 0;
  float most_pixels = 0;
};

}  // namespace

float Importance::blend(float pixels, float area, float expected_density) const {
  return (pixels + prior_pixels_) / (area + prior_pixels_ / expected_density);
}

Importance::Importance(const Stage& stage, const Mesh& mesh)
    : density(2 * mesh.elements.size()), glimpses(stage.glimpses.size()), stage_(stage) {
  const float pixels_per_glimpse = glimpses.empty() ? 1 : float(stage.pixels_so_far.back() / double(glimpses.size()));
  prior_pixels_ = prior_glimpses * pixels_per_glimpse;
  parallel_for(glimpses.size(), 4096, [&](Index k) {
    glimpses[k] = {stage.tracer.position_of(stage.glimpses[k].hit), stage.face_at(stage.glimpses[k].hit)};
  });
  std::vector<Projection> views;
  if (stage.survey.viewpoints.empty())
    for (const Camera& camera : stage.scene.cameras) views.emplace_back(camera, stage.scene.width, stage.scene.height);

  std::vector<Tally> faces(density.size());
  parallel_for(faces.size(), 4096, [&](Index face) {
    const Element& element = mesh.elements[face / 2];
    if (element.covered || stage.scene.material_of(element.polygons[front]).is_glass()) return;
    const Outline outline = mesh.outline(element);
    const Vec3 normal = stage.scene.polygons[element.polygons[front]].normal * (face % 2 == front ? 1.F : -1.F);
    if (!views.empty() &&
        std::ranges::none_of(views, [&](const Projection& view) { return faces_view(view, outline, normal); }))
      return;
    const float area = std::max(outline.area(), 1e-6F * square(outline.diameter()));
    faces[face] = {0, area, area / square(stage.survey.viewing.pixel_size(outline.box()))};
  });
  for (std::size_t k = 0; k < glimpses.size(); ++k) faces[glimpses[k].face].pixels += stage.glimpses[k].pixels;
  const auto gather = [&](const std::vector<Index>& group_of, Index count) {
    std::vector<Tally> groups(count);
    for (Index face = 0; face < faces.size(); ++face) {
      Tally& group = groups[group_of[face]];
      group = {group.pixels + faces[face].pixels, group.area + faces[face].area,
               group.most_pixels + faces[face].most_pixels};
    }
    return groups;
  };
  const Regions& regions = stage.regions;
  const std::vector<Tally> clusters = gather(regions.cluster, regions.cluster_count);
  const std::vector<Tally> shells = gather(regions.shell, regions.shell_count);

  // Glimpses miss a shell that shows only through a chink, so each face of an unseen one looks for a viewer itself.
  std::vector<bool> is_open(regions.shell_count);
  std::vector<std::uint8_t> is_hidden(faces.size());
  const auto opened = parallel_collect<Index>(faces.size(), 1024, [&](Index face, auto& found) {
    const Index shell = regions.shell[face];
    if (faces[face].area == 0 || faces[face].pixels > 0) return;
    is_hidden[face] = std::uint8_t(!sees_a_viewer(stage, mesh, face, views, [&](Index other) {
      return clusters[regions.cluster[other]].pixels > 0 && regions.cluster[other] != regions.cluster[face];
    }));
    if (is_hidden[face] == 0 && shells[shell].pixels == 0) found.push_back(shell);
  });
  for (const Index shell : opened) is_open[shell] = true;

  parallel_for(faces.size(), 4096, [&](Index face) {
    const Tally& own = faces[face];
    if (own.area == 0) return;
    const Tally& shell = shells[regions.shell[face]];
    const Tally& cluster = clusters[regions.cluster[face]];
    if (shell.pixels == 0 && shell.most_pixels > small_shell_pixels && !stage.survey.everywhere &&
        !is_open[regions.shell[face]])
      return;
    const float greatest = own.most_pixels / own.area;
    const float of_shell = std::min(blend(shell.pixels, shell.most_pixels, usual_exposure), 1.F) * greatest;
    density[face] =
        std::min(blend(own.pixels, own.area, blend(cluster.pixels, cluster.area, of_shell)), most_exposure * greatest);
    if (is_hidden[face] != 0 && !stage.survey.everywhere) {
      density[face] *= hidden_exposure;
    } else if (views.empty()) {
      density[face] = std::max(density[face], std::min(walker_pixels / own.area, closest_walker * greatest));
    }
  });
}

void Importance::follow(const Splits& splits, const Mesh& mesh) {
  follow_splits(glimpses, splits, mesh, stage_.scene);
  density.resize(2 * mesh.elements.size());
  std::vector<float> pixels(density.size());
  for (std::size_t k = 0; k < glimpses.size(); ++k) pixels[glimpses[k].face] += stage_.glimpses[k].pixels;
  parallel_for(splits.families.size(), 512, [&](std::size_t family) {
    const Children& children = splits.families[family];
    const Vec2 parent(density[face_of(children.parent, front)], density[face_of(children.parent, back)]);
    for (int child = 0; child < children.count; ++child) {
      const Outline outline = mesh.outline(children[child]);
      const float greatest = most_exposure / square(stage_.survey.viewing.pixel_size(outline.box()));
      for (const int side : {front, back}) {
        const Index face = face_of(children[child], side);
        density[face] = parent[side] > 0 ? std::min(blend(pixels[face], outline.area(), parent[side]), greatest) : 0;
      }
    }
  });
}

}  // namespace lambent
