#include "light/direct.h"

namespace lambent {
namespace {

// While all n rays agree, about this much of a source, over n, may yet differ.
constexpr float unseen_part = 0.3F;
// A source gets at most this many rays over the tolerance, and a share of that if they all agree: a bright light that
// is wholly hidden would otherwise take rays without end.
constexpr float most_rays_scale = 2.5F;
constexpr Index agreement_share = 10;
// The sun's penumbra is so narrow that a fringe missed by one packet only shifts an edge by a hair.
constexpr Index sun_agreement = 16;

/// One source's rays so far.
struct Tally {
  Index source;
  bool has_closed_form;
  Rgb closed_form;
  Index rays = 0, wanted = 0, agreement = 0;
  Rgb arrived{0};
  float sent = 0, arrived_squares = 0;

  Rgb irradiance() const {
    if (!has_closed_form) return arrived / float(rays);
    return sent > 0 ? closed_form * arrived / sent : Rgb(0);
  }

  /// Stratified noise falls as n^-3/4 across an edge, and more slowly among the lights of a branch.
  float variance() const {
    const auto n = float(rays);
    const float unblocked = has_closed_form ? sum(closed_form) : sent / n;
    const float unseen = rays < agreement ? square(unseen_part * unblocked / n) : 0;
    if (!has_closed_form)
      return unseen + std::max(arrived_squares / n - square(sum(arrived) / n), 0.F) / (n * std::sqrt(std::sqrt(n)));
    const float visible = sent > 0 ? std::min(sum(arrived) / (3 * sent), 1.F) : 0.5F;
    return unseen + 0.6F * square(unblocked) * visible * (1 - visible) / (n * std::sqrt(n));
  }
};

/// Collects shadow rays into packets.
class ShadowRays {
 public:
  explicit ShadowRays(const Tracer& tracer) : tracer_(tracer) {}

  void add(Tally& tally, const LightSample& sample) {
    const float strength = sum(sample.irradiance);
    if (!(strength > 0)) return;
    tally.sent += strength;
    rays_[count_] = sample.ray;
    weights_[count_] = tally.has_closed_form ? Rgb(strength) : sample.irradiance;
    tallies_[count_] = &tally;
    if (++count_ == packet_size) flush();
  }

  void flush() {
    if (count_ == 0) return;
    const Coherence coherence = tallies_[0] == tallies_[count_ - 1] ? Coherence::bundled : Coherence::scattered;
    const std::uint32_t blocked =
        count_ == 1 ? tracer_.blocked(rays_[0]) : tracer_.blocked({rays_.data(), count_}, coherence);
    for (std::size_t k = 0; k < count_; ++k) {
      if ((blocked >> k & 1) != 0) continue;
      const Rgb arrived = weights_[k] * tracer_.transmittance(rays_[k], rays_[k].reach);
      tallies_[k]->arrived += arrived;
      tallies_[k]->arrived_squares += square(sum(arrived));
    }
    count_ = 0;
  }

 private:
  const Tracer& tracer_;
  std::array<Ray, packet_size> rays_;
  std::array<Rgb, packet_size> weights_;
  std::array<Tally*, packet_size> tallies_;
  std::size_t count_ = 0;
};

void send_wanted_rays(const Sources& sources, const Receiver& receiver, std::span<Tally> tallies, std::uint64_t seed,
                      bool is_even) {
  ShadowRays shadow_rays(sources.tracer);
  for (Tally& tally : tallies) {
    const std::uint64_t shift = hash_of(seed, tally.source);
    // Each packet takes one strip of the light, so that its rays stay close.
    const Index packets = std::max<Index>((tally.wanted - tally.rays) / packet_size, 1);
    for (Index packet = 0; packet < packets; ++packet)
      for (Index k = tally.rays + packet; k < tally.wanted; k += packets)
        shadow_rays.add(
            tally, sources.sample(tally.source, receiver, even_number(k, shift >> 16), net_point(k, shift), is_even));
    tally.rays = tally.wanted;
  }
  shadow_rays.flush();
}

/// The light from as many fresh rays. What the first ones saw of a closed form serves only as a control variate.
Rgb retake(const Sources& sources, const Receiver& receiver, std::span<const Tally> first, std::uint64_t seed) {
  std::vector<Tally> fresh;
  fresh.reserve(first.size());
  for (const Tally& tally : first)
    fresh.push_back({tally.source, tally.has_closed_form, tally.closed_form, 0, tally.rays});
  send_wanted_rays(sources, receiver, fresh, seed, true);
  Rgb total(0);
  for (std::size_t k = 0; k < fresh.size(); ++k) {
    const Tally& tally = fresh[k];
    const Rgb seen = first[k].sent > 0 ? first[k].arrived / first[k].sent : Rgb(0);
    const Rgb excess = (tally.arrived - seen * tally.sent) / float(tally.rays);
    total += tally.has_closed_form ? tally.closed_form * (seen + excess / sum(tally.closed_form)) : tally.irradiance();
  }
  return total;
}

}  // namespace

Rgb direct_irradiance(const Sources& sources, const Receiver& place, const DirectAccuracy& accuracy,
                      std::uint64_t seed) {
  Receiver receiver = place;
  if (receiver.lift != Vec3(0) && sources.tracer.blocked({receiver.origin, receiver.lift, 1})) receiver.lift = Vec3(0);
  Sources::Choices choices;
  const std::size_t choice_count = sources.choose(receiver, choices);
  std::vector<Tally> tallies;
  tallies.reserve(choice_count);
  const Index first_rays = std::max<Index>(packet_size / std::bit_ceil(std::max<Index>(choice_count, 1)), 2);
  const auto most_rays = Index(std::max(most_rays_scale / accuracy.tolerance, 2.F));
  const Index agreement = std::max<Index>(most_rays / agreement_share, 2);
  for (const Index source : std::span(choices.data(), choice_count)) {
    const std::optional<Rgb> closed_form = sources.unblocked_irradiance(source, receiver);
    if (closed_form && !(sum(*closed_form) > 0)) continue;
    const bool is_point = closed_form && sources.is_point(source);
    tallies.push_back(
        {source, closed_form.has_value(), closed_form.value_or(Rgb(0)), 0, is_point ? 1 : first_rays,
         is_point ? 0 : (closed_form && sources.is_sun(source) ? std::max(sun_agreement, agreement / 4) : agreement)});
  }

  for (;;) {
    send_wanted_rays(sources, receiver, tallies, seed, false);
    Rgb total(0);
    float variance = 0;
    float best_gain = 0;
    const auto gain = [&](const Tally& tally) {
      return tally.agreement > 0 && tally.rays < most_rays ? tally.variance() / float(tally.rays) : 0;
    };
    for (const Tally& tally : tallies) {
      total += tally.irradiance();
      variance += gain(tally) * float(tally.rays);
      best_gain = std::max(best_gain, gain(tally));
    }
    if (!(variance > square(accuracy.tolerance * (sum(total) + accuracy.background))))
      return accuracy.is_unbiased ? retake(sources, receiver, tallies, mix_bits(seed)) : total;
    for (Tally& tally : tallies)
      if (gain(tally) >= 0.2F * best_gain) tally.wanted = 2 * tally.rays;
  }
}

}  // namespace lambent
