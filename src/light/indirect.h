#pragma once

#include "core/box_tree.h"
#include "light/gather.h"

namespace lambent {

/// A place where indirect light is looked at.
struct Site {
  Receiver receiver;
  Index cluster;
  float pixel;                   // The length that a pixel covers there.
  float floor;                   // Irradiance, summed over R, G and B, that is too dim to see there.
  float most_pixels = infinity;  // That a row there can serve.
};

struct IndirectAccuracy {
  float spacing;  // Scales the distance between rows.
  float noise;    // Of one row, as a share of the light.
  std::optional<int> rays;
};

/// Reflected light and sky light. They are smooth and dear, so rows are gathered only as densely as the light bends,
/// and a receiver fits a plane to the rows that it can see: no light is ever shared through a wall.
class IndirectLight {
 public:
  IndirectLight(const Radiosity& radiosity, const IndirectAccuracy& accuracy)
      : radiosity_(radiosity), accuracy_(accuracy) {}

  /// Gathers rows among the sites until each has one near it. Once `keep_going(fraction done)` returns false, the rest
  /// are made as sparse and cheap as can be. `minor` sites only fill gaps.
  void cover(std::size_t count, const std::function<Site(std::size_t)>& site, bool minor,
             const std::function<bool(float)>& keep_going);

  /// Empty where no row is near enough.
  std::optional<Rgb> irradiance(const Site& site) const;

  /// A quick gather that is not kept.
  Rgb gather_alone(const Site& site, std::uint64_t seed) const;

  /// Which of the sites given to the first `cover` got a row.
  std::vector<Index> first_sites;

 private:
  struct Place {
    Vec3 origin;
    float spacing;
    Vec3 normal;
    float headroom;
    Vec3 grain;  // Distance along it counts for less, by its length squared.

    float stretch() const { return 1 / std::sqrt(1 - length_squared(grain)); }
    /// The distance in lengths of `unit`, squared.
    float separation(const Receiver& receiver, float unit) const;

    /// From the receiver to here, high enough to clear the bulge of a curved surface between them.
    Ray line_of_sight(const Receiver& receiver, float pixel) const;
  };
  struct Row {
    Place place;
    float pixel;
    Rgb irradiance;
    glm::mat3 turning;
    float confidence;
  };
  struct Layer {
    std::vector<Row> rows;
    std::vector<Place> places;  // Apart from the rows, since most that are looked at are passed over.
    BoxTree tree;
  };

  Row gather_row(const Site& site, float farthest, std::uint64_t seed) const;
  float felt_spacing(const Site& site, std::uint64_t seed) const;
  float spacing_for(const Site& site, float bend) const;
  bool is_covered(const Site& site, float reach, float farthest) const;
  void add(std::vector<Row> rows);
  template <class Visit>
  void for_each_near(const Receiver& receiver, const Visit& visit) const;

  const Radiosity& radiosity_;
  IndirectAccuracy accuracy_;
  std::vector<Layer> layers_;  // Each much smaller than the one before, so that adding rows stays cheap.
  std::uint64_t rounds_ = 0;
};

}  // namespace lambent
