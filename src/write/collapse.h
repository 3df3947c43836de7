#pragma once

#include <span>

#include "write/sided_mesh.h"

namespace lambent {

/// The values that are interpolated across a face, and so must survive simplification.
struct Traits {
  Rgb irradiance;
  Rgb shown;  // After exposure and the tone curve, which is what a glTF file interpolates.
  Vec2 uv;
};

/// Moving one position onto a neighbour, which removes the faces that have both.
struct Collapse {
  Index onto = no_index;
  float cost = infinity;  // Relative error times the area that has it.
  float peak = 0;         // The largest relative error.
};

/// The faces round one position, and what collapsing it would do to them.
///
/// A face and its replacement bound a tetrahedron over the plane, with light as its height, and that volume is the
/// change in the picture. Like Lindstrom and Turk's "Fast and Memory Efficient Polygonal Simplification" (1998), it
/// needs no history. Collapses along a shadow's edge cost little, and those across it much.
class Fan {
 public:
  /// A position with more faces stays until its neighbours have gone, which keeps the work linear.
  static constexpr std::size_t most_faces = 64;

  /// `dark_irradiance` is added to the sum of the channels that errors in irradiance are relative to.
  Fan(const SidedMesh& mesh, std::span<const Traits> traits, float dark_irradiance, std::span<const Index> corners);

  /// With a `most_peak`, only collapses that stay below it and leave the shape and its borders as they are.
  Collapse cheapest(std::optional<float> most_peak) const;

 private:
  struct Spoke {
    Index wedge, position;
    Vec3 offset;
    float length;
    bool border;  // No other face shares both its wedges.
  };
  struct Face {
    Index hub;  // Its wedge at the fan's position.
    std::array<Spoke, 2> spokes;
    Vec3 normal;
    float area;
    float per_irradiance, per_shown;
  };

  Collapse assess(const Spoke& target, std::optional<float> most_peak, float cost_to_beat) const;
  /// The wedge at `position` that `hub` would merge with: itself if there is none, `no_index` if there are several.
  Index partner_of(Index hub, Index position) const;
  std::span<const Face> faces() const { return {faces_.data(), count_}; }

  std::span<const Traits> traits_;
  std::array<Face, most_faces> faces_;
  std::size_t count_ = 0;
  float rounding_ = 0;  // How far rounding may have moved a position.
};

}  // namespace lambent
