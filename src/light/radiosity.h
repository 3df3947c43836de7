#pragma once

#include "light/rows.h"

namespace lambent {

/// Whether a ray that is too short to trust the cell that it meets goes on as a path.
enum class Crevices { ignored, followed, followed_far };

/// The solved light of the cells, as gathering rays see it.
class Radiosity {
 public:
  /// With `reflects` false, no surface reflects: only the sky is gathered.
  Radiosity(const Sources& sources, const Cells& cells, const Rows& rows, std::span<const float> areas,
            std::span<const Rgb> irradiance, bool reflects);

  /// Pi times the radiance that each of at most `batch_size` rays receives from the sky or by reflection. Emission
  /// counts as direct light.
  void arriving(std::span<const Ray> rays, std::span<const Hit> hits, std::span<Rgb> light, Crevices crevices,
                Random& random) const;

  /// The same for the ray that `u` picks from the receiver's hemisphere.
  Rgb arriving_at(const Receiver& receiver, Vec2 u, Random& random) const;

  /// What is typical of a cell, summed over R, G and B.
  struct Outlook {
    float direct = 0;
    float gathered = 0;
    float spread = 0;  // The standard deviation of what one gathering ray brings.
  };
  /// Empty for a cell with too few rays to tell.
  std::optional<Outlook> outlook(Index cluster, Vec3 position) const;

  const Sources& sources;

 private:
  const Cells& cells_;
  bool reflects_;
  struct Glow {
    Rgb irradiance;
    float trusted_from;  // A ray shorter than this would see the cell's grain, and goes on as a path.
  };
  std::vector<Glow> glows_;
  std::vector<Outlook> outlooks_;
};

}  // namespace lambent
