#include "light/shooting.h"

#include "core/error.h"
#include "core/parallel.h"

namespace lambent {
namespace {

// The series is summed early once a step changes its tail by less than this share.
constexpr double steady_decay = 2e-3;
// Light that loses less than this at each bounce is trapped.
constexpr double least_loss = 1e-4;
constexpr int steps_to_judge = 60;
constexpr int most_steps = 2000;

}  // namespace

Shooting::Shooting(const Rows& rows, std::span<const float> areas)
    : irradiance(rows.sums.size()), rows_(rows), areas_(areas) {
  for (std::size_t cell = 0; cell < irradiance.size(); ++cell) {
    const RowSums& sums = rows.sums[cell];
    irradiance[cell] = sums.rays > 0 ? (sums.direct + sums.sky) / sums.weight : Rgb(0);
  }
  unshot_ = irradiance;
}

bool Shooting::shoot(float tolerance) {
  constexpr std::size_t block = 256;
  // Each cell's unshot light counts against its own total, so that a dim room converges as well as a bright one.
  struct Totals {
    Vec3d before{0}, after{0};
    double rays = 0;
  };
  std::vector<Totals> parts(irradiance.size() / block + 1);
  std::vector<Rgb> received(irradiance.size());
  parallel_for(irradiance.size(), block, [&](Index cell) {
    const auto rays = float(rows_.sums[cell].rays);
    if (rays == 0) return;
    Rgb total(0);
    for (const Link& link : rows_.of(cell)) total += link.reflectance() * unshot_[link.to];
    received[cell] = total / rows_.sums[cell].weight;
    irradiance[cell] += received[cell];
    if (!(sum(irradiance[cell]) > 0)) return;
    Totals& part = parts[cell / block];
    part.before += rays * unshot_[cell] / sum(irradiance[cell]);
    part.after += rays * received[cell] / sum(irradiance[cell]);
    part.rays += rays;
  });
  unshot_ = std::move(received);
  Totals all;
  for (const Totals& part : parts) all = {all.before + part.before, all.after + part.after, all.rays + part.rays};

  const Vec3d decays = all.after / max(all.before, 1e-300);
  const double decay = std::max({decays.x, decays.y, decays.z});
  const bool steady = std::abs(decay - decay_) < steady_decay * (1 - decay);
  decay_ = decay;
  ++steps_;
  if (decay > 1 - least_loss) {
    if (steps_ < steps_to_judge || (decay > 1 + least_loss && steps_ < most_steps)) return true;
    throw Error(
        "light is trapped in a closed space whose reflectance is 1, so it grows without limit; lower the "
        "reflectance of its walls to 0.99 or less, or give it an opening");
  }
  const Vec3d tail = decays / (1.0 - decays);
  const double remaining = dot(all.after, tail) / std::max(all.rays, 1.0);
  if (remaining > tolerance && !(steady && steps_ > steps_to_judge / 2) && steps_ < most_steps) return true;
  for (std::size_t cell = 0; cell < irradiance.size(); ++cell) {
    irradiance[cell] += unshot_[cell] * Rgb(tail);
    unshot_[cell] = Rgb(0);
  }
  return false;
}

EnergyLedger Shooting::ledger() const {
  EnergyLedger power;
  double arrived = 0;
  for (std::size_t cell = 0; cell < irradiance.size(); ++cell) {
    const RowSums& sums = rows_.sums[cell];
    if (sums.rays == 0) continue;
    const Rgb reflectance = sums.reflectance / sums.weight;
    arrived += areas_[cell] * sum(sums.direct + sums.sky) / sums.weight;
    power.absorbed += areas_[cell] * sum((1.F - reflectance) * irradiance[cell]);
    power.escaped += areas_[cell] * sum(reflectance * (irradiance[cell] - unshot_[cell])) * sums.escaped / sums.weight;
    power.unshot += areas_[cell] * sum(reflectance * unshot_[cell]);
  }
  if (!(arrived > 0)) return {};
  return {power.absorbed / arrived, power.escaped / arrived, power.unshot / arrived};
}

}  // namespace lambent
