#include "mesh/tangles.h"

#include "core/sampling.h"

namespace lambent {
namespace {

// Furniture on a floor gives under one crossing for each contact, and a heap of n sheets about n / 4.
constexpr float crossings_per_contact = 4;
// Fewer pieces than this cost less than finding out whether they show.
constexpr float fewest_crossings = 256;
// Each contact is tried against this many others, which gives over a hundred crossings to count in any tangle.
constexpr std::size_t partners = 16;

bool cross_each_other(const Contact& a, const Contact& b, Vec3 normal) {
  const auto parts = [&](const Contact& line, const Contact& other) {
    const Vec3 across = cross(normal, line.to - line.from);
    return dot(other.from - line.from, across) * dot(other.to - line.from, across) < 0;
  };
  return parts(a, b) && parts(b, a);
}

}  // namespace

bool is_tangle(std::span<const Contact> contacts, const Outline& outline, Vec3 normal, float pixel) {
  const auto count = float(contacts.size());
  const float least = std::max(fewest_crossings, crossings_per_contact * count);
  if (std::min(square(count) / 2, outline.area() / square(pixel)) <= least) return false;
  float found = 0;
  for (std::size_t k = 0; k < partners * contacts.size(); ++k) {
    const Contact &a = contacts[k / partners], &b = contacts[hash_of(k, 37) % contacts.size()];
    found += float(a.layer == no_index && b.layer == no_index && &a != &b && cross_each_other(a, b, normal));
  }
  return found * count / (2 * partners) > least;
}

bool SeenPlaces::show(const Outline& outline, Vec3 normal) {
  // Seen points lie about two pixels apart, so a piece may show between them.
  constexpr float margin_pixels = 2;
  // A point of another surface must not be taken for one of this.
  constexpr float off_plane_pixels = 0.02F;

  if (!viewing_.seen_points) return true;
  if (!tree_) {
    for (const Vec3 point : viewing_.seen_points()) points_.push_back({point, point});
    tree_.emplace(points_, 8);
  }
  const float pixel = viewing_.pixel_size(outline.box());
  const float off_plane = off_plane_pixels * pixel + 4 * touching_distance(outline.box());
  const Box near = outline.box().grown(margin_pixels * pixel + off_plane);
  const auto reaches = [&](const Box& box) {
    return box.overlaps(near) &&
           std::abs(dot(box.centre() - outline.corners[0], normal)) <= 0.5F * dot(box.size(), abs(normal)) + off_plane;
  };
  bool found = false;
  tree_->search(reaches, [&](Index k) {
    found = reaches(points_[k]) && outline.depth_of(points_[k].low, normal) > -margin_pixels * pixel;
    return !found;
  });
  return found;
}

}  // namespace lambent
