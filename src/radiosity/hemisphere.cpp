#include "radiosity/hemisphere.h"

namespace lambent {

Hemisphere::Hemisphere(Gather& gather, const Receiver& receiver, float rays, float nearest, Random& random)
    : rays(rays) {
  // A ray lower than the first counts as that high when the normal turns, or its tangent would swamp the sum.
  constexpr float lowest_cosine = 0.12F, steep_cosine = 0.7F;
  const Frame frame(receiver.normal);
  std::array<Vec3, Mixture::width + 1> techniques{};  // The count, sum and sum of squares of each kind of ray.
  std::array<Rgb, 2> turning{};
  irradiance = gather(receiver, rays, random, [&](std::span<const Gather::Sample> samples) {
    for (const auto& [direction, weight, stratum, opening, hit, light] : samples) {
      const Rgb brought = weight * light;
      const float cosine = dot(direction, frame.normal), total = sum(brought);
      const Vec2 tangent = frame.flatten(direction) / std::max(cosine, lowest_cosine);
      turning = {turning[0] + tangent.x * brought, turning[1] + tangent.y * brought};
      techniques[std::max(stratum - 15, 0)] += Vec3(1, total, square(total));
      const float near = weight / square(std::max(hit.distance, nearest));
      closeness += near;
      bright_closeness += total / square(std::max(std::min(hit.distance, opening), nearest));
      const Vec2 facing = frame.flatten(hit.normal);
      facings += near * Vec3(square(facing.x), facing.x * facing.y, square(facing.y));
      if (cosine > steep_cosine) headroom = std::min(headroom, hit.distance * cosine);
    }
  });
  for (int axis = 0; axis < 3; ++axis)
    rotational_gradient[axis] = frame.tangent[axis] * turning[0] + frame.bitangent[axis] * turning[1];
  for (const Vec3 sums : techniques) spread += sums.x > 1 ? (sums.z * sums.x - square(sums.y)) / (sums.x - 1) : sums.z;
  spread = std::sqrt(std::max(spread, 0.F) * rays);
}

void Hemisphere::merge(const Hemisphere& other) {
  // Stratified variance falls about as the rays to the power 4/3.
  const float share = 1 / (1 + std::pow(rays / other.rays, 1.3F));
  rays += other.rays;
  irradiance = mix(irradiance, other.irradiance, share);
  rotational_gradient += share * (other.rotational_gradient - rotational_gradient);
  spread = glm::mix(spread, other.spread, share);
  closeness = glm::mix(closeness, other.closeness, share);
  bright_closeness = glm::mix(bright_closeness, other.bright_closeness, share);
  facings = mix(facings, other.facings, share);
  headroom = std::min(headroom, other.headroom);
}

std::pair<Vec3, float> Hemisphere::grain(const Receiver& receiver) const {
  // However parallel the surfaces are, they are taken to face every way by this much, which bounds the stretch.
  constexpr float least_facing = 0.003F;
  const float mean = 0.5F * (facings.x + facings.z) + least_facing * closeness;
  const float half_gap = std::hypot(0.5F * (facings.x - facings.z), facings.y);
  if (!(half_gap > 0)) return {Vec3(0), 1};
  const float across = 0.5F * std::atan2(2 * facings.y, facings.x - facings.z);
  return {Frame(receiver.normal).along({-std::sin(across), std::cos(across)}),
          std::sqrt(std::sqrt((mean + half_gap) / (mean - half_gap)))};
}

}  // namespace lambent
