#include "light/guide.h"

namespace lambent {

Guide::Guide(std::span<const HotSpot> spots, const Receiver& receiver) : receiver_(receiver) {
  for (const HotSpot& spot : spots) {
    const Vec3 offset = spot.centre - receiver.origin;
    const float distance = length(offset);
    const float sine = spot.radius / distance;
    const float facing = dot(offset, receiver.normal) / distance + 0.5F * sine;
    if (!(sine < widest_sine && facing > 0)) continue;
    const Cone cone{offset / distance, square(sine) / (1 + std::sqrt(1 - square(sine))),
                    spot.power * facing / square(distance)};
    if (count_ < int(cones_.size())) {
      cones_[count_++] = cone;
    } else if (Cone& weakest = *std::ranges::min_element(cones_, {}, &Cone::probability);
               weakest.probability < cone.probability) {
      weakest = cone;
    }
  }
  // The roots give a share to a spot that seems weak, since a stronger one may be hidden.
  float total = 0;
  for (Cone& cone : std::span(cones_.data(), count_)) total += cone.probability = std::sqrt(cone.probability) + 1e-20F;
  for (Cone& cone : std::span(cones_.data(), count_)) cone.probability /= total;
}

Vec3 Guide::aim(float pick, Vec2 u) const {
  int k = 0;
  while (k + 1 < count_ && (pick -= cones_[k].probability) >= 0) ++k;
  const Vec2 place = square_to_disc(u);
  const float drop = dot(place, place) * cones_[k].depth;
  return Frame(cones_[k].axis).along(place * std::sqrt(cones_[k].depth * (2 - drop))) + (1 - drop) * cones_[k].axis;
}

float Guide::weight(Vec3 direction, float rate) const {
  if (!sees_spots()) return 1;
  const float plain = dot(direction, receiver_.normal);
  if (plain <= 0) return 0;
  float aimed = 0;
  // The margin keeps rounding from putting an aimed ray outside its cone.
  for (const Cone& cone : std::span(cones_.data(), count_))
    if (length_squared(direction - cone.axis) <= 2.002F * cone.depth) aimed += cone.probability / (2 * cone.depth);
  return plain / (plain + rate * aimed);
}

Guide::Bounce Guide::bounce(float pick, Vec2 u) const {
  const float rate = sees_spots() ? usual_rate : 0;
  const float place = pick * (1 + rate);
  const Ray ray = place < rate ? Ray{receiver_.origin, aim(place / rate, u)} : lambent::bounce(receiver_, u);
  return {ray, bounce_weight(ray.direction)};
}

}  // namespace lambent
