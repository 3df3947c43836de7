#include "measure/residual.h"

#include <numeric>

#include "light/direct.h"

namespace lambent {
namespace {

constexpr float padding_share = 0.3F;
// A gather that only chooses where to go needs few rays.
constexpr int steering_side = 1;
// With fewer packets each is so wide that tracing it as a bundle is slower than tracing its rays apart.
constexpr int bundled_side = 5;
constexpr float direct_noise = 0.04F;
// Even among perfect whites a walk ends.
constexpr float best_survival = 0.99F;

/// With the light from the sources, and one of the places that it saw.
EvenGather regather(const Meter& meter, const Sighting& place, int side, Random& random) {
  const Receiver receiver = receiver_at(meter.tracer, place.hit);
  EvenGather light(meter, receiver, side, 1, random, meter.sources.hot_spots);
  light.irradiance +=
      direct_irradiance(meter.sources, receiver, {direct_noise, sum(light.irradiance), true}, random.bits());
  return light;
}

}  // namespace

Sights::Sights(std::span<const Sighting> seen, std::size_t rays, std::size_t count, Random& random) {
  double total = 0;
  for (const Sighting& place : seen) total += weight_of(place);
  if (!(total > 0)) return;
  padding = float(padding_share * total / double(seen.size()));
  total *= 1 + padding_share;
  weight = total / double(rays);
  const double step = total / double(count);
  double ahead = random.next() * step;
  places.reserve(count);
  for (const Sighting& place : seen)
    for (ahead -= weight_of(place); ahead < 0 && places.size() < count; ahead += step) places.push_back(place);
}

EvenGather::EvenGather(const Meter& meter, const Receiver& receiver, int side, std::size_t places, Random& random,
                       std::span<const HotSpot> spots) {
  const std::size_t rays = std::size_t(packet_size) * side * side;
  GatherMode mode{.records = true, .coherence = side < bundled_side ? Coherence::scattered : Coherence::bundled};
  mode.sightings.reserve(2 * rays);
  const Guide guide(spots, receiver);
  const auto add = [&](const Packet<Rgb>& values) { irradiance += std::reduce(values.begin(), values.end(), Rgb(0)); };
  if (guide.sees_spots()) {
    mode.guide = &guide;
    const float pick = random.next();
    const std::uint64_t shift = random.bits();
    for (Index first = 0; first < rays; first += packet_size) {
      Packet<Vec3> directions;
      for (Index k = 0; k < packet_size; ++k)
        directions[k] = guide.aim((float(first + k) + pick) / float(rays), even_point(first + k, shift));
      add(meter.along(receiver.origin, directions, mode, random));
    }
  }
  const Lattice lattice(side, random);
  for (int k = 0; k < side * side; ++k)
    add(meter.hemisphere(receiver, lattice.packet(k % side, k / side), mode, random));
  irradiance /= float(rays);
  sights = Sights(mode.sightings, rays, places, random);
}

Residual own_residual(const Meter& meter, const Sighting& place, Random& random) {
  return {luminance(place.reflectance * (regather(meter, place, residual_side, random).irradiance - place.irradiance)),
          1};
}

Residual reflected_residuals(const Meter& meter, const Sighting& place, Random& random) {
  Rgb weight = place.reflectance;
  Residual total{0, square(float(steering_side + 1) / residual_side)};
  for (EvenGather light = regather(meter, place, steering_side, random); !light.sights.places.empty();) {
    const auto reflected = float(light.sights.weight / (1 + padding_share));
    const float survival = std::min(reflected / std::max(luminance(light.irradiance), reflected), best_survival);
    if (random.next() >= survival) break;
    const Sighting next = light.sights.places[0];
    weight *= next.reflectance * float(light.sights.weight / (light.sights.weight_of(next) * survival));
    light = regather(meter, next, residual_side, random);
    total = {total.value + luminance(weight * (light.irradiance - next.irradiance)), total.gathers + 1};
  }
  return total;
}

}  // namespace lambent
