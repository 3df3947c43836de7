#include "measure/meter.h"

namespace lambent {
namespace {

// A source is probed so finely that each ray stands for this many times the noise allowed. A sliver that is a few
// times more can fall between them, but the fringe of a sun's penumbra is so narrow that few points lie in it.
constexpr double unseen_of_a_lamp = 1.2, unseen_of_a_sun = 3;
// But with no more rays than a source of this many times the receiver's light would get.
constexpr double deepest_shadow = 4;
constexpr double most_samples_at_unit_noise = 4;

/// What one source sends to a receiver along a packet of shadow rays, and what of that arrives.
struct Beam {
  Packet<float> sent, arrived;  // Luminances.

  Beam(const Sources& sources, Index source, const Receiver& receiver, const Packet<Vec2>& u, Random& random) {
    Packet<LightSample> samples;
    sources.sample(source, receiver, u, random, samples);
    Packet<Ray> rays;
    for (int k = 0; k < packet_size; ++k) {
      sent[k] = luminance(samples[k].irradiance);
      rays[k] = sent[k] > 0 ? samples[k].ray : Ray{receiver.origin, receiver.normal, 0};
    }
    const std::uint32_t blocked = sources.tracer.blocked(rays, Coherence::bundled);
    for (int k = 0; k < packet_size; ++k)
      arrived[k] = (blocked >> k & 1) != 0
                       ? 0
                       : luminance(samples[k].irradiance * sources.tracer.transmittance(rays[k], rays[k].reach));
  }
};

/// One source as a receiver sees it. Its light is `seen` times the closed form, plus the mean of `remainder`.
class SourceView {
 public:
  SourceView(const Sources& sources, Index source, const Receiver& receiver, Random& random)
      : sources_(sources), source_(source), receiver_(receiver), random_(random) {
    if (const auto colour = sources.unblocked_irradiance(source, receiver)) closed_form_ = luminance(*colour);
    if (!closed_form_ || *closed_form_ > 0) probe(packet_size);
  }

  /// Estimates the light with and without what stands in the way.
  void probe(double samples) {
    const bool is_point = closed_form_ && sources_.is_point(source_);
    if (is_point && probed_) return;
    double sent = 0, arrived = 0;
    const auto tally = [&](const Packet<Vec2>& u) {
      const Beam beam = trace(u);
      for (int k = 0; k < packet_size; ++k) sent += beam.sent[k], arrived += beam.arrived[k];
      return beam.arrived;
    };
    rough = Cubature(tally, samples, random_).pilot();
    seen_ = arrived / std::max(sent, 1e-300);
    unblocked = closed_form_.value_or(sent / samples);
    if (closed_form_) rough = seen_ * *closed_form_;
    is_exact = closed_form_ && (is_point || arrived == sent || arrived == 0);
    probed_ = true;
  }

  Integral integrate(double samples, double variance, double most_samples) {
    const auto share = float(closed_form_ ? seen_ : 0);
    const auto remainder = [&](const Packet<Vec2>& u) {
      Beam beam = trace(u);
      for (int k = 0; k < packet_size; ++k) beam.arrived[k] -= share * beam.sent[k];
      return beam.arrived;
    };
    Integral result = Cubature(remainder, samples, random_).integrate(variance, most_samples);
    result.value = std::max(result.value + share * closed_form_.value_or(0), 0.);
    return result;
  }

  double unseen_noises() const { return sources_.is_sun(source_) ? unseen_of_a_sun : unseen_of_a_lamp; }
  bool can_light() const { return probed_; }

  double rough = 0, unblocked = 0;
  bool is_exact = true;

 private:
  Beam trace(const Packet<Vec2>& u) { return {sources_, source_, receiver_, u, random_}; }

  const Sources& sources_;
  Index source_;
  const Receiver& receiver_;
  Random& random_;
  std::optional<double> closed_form_;
  double seen_ = 0;
  bool probed_ = false;
};

}  // namespace

Integral Meter::direct(const Receiver& receiver, double noise, double background, Random& random) const {
  Sources::Choices choices;
  std::vector<SourceView> views;
  for (const Index source : std::span(choices.data(), sources.choose(receiver, choices)))
    if (const SourceView view(sources, source, receiver, random); view.can_light()) views.push_back(view);
  const auto light = [&] {
    double total = background;
    for (const SourceView& view : views) total += view.rough;
    return std::max(total, 1e-30);
  };
  const auto samples_for = [&, total = light()](const SourceView& view) {
    return std::max<double>(std::min(view.unblocked / total, deepest_shadow) / (view.unseen_noises() * noise),
                            packet_size);
  };
  double uncertain = 0;
  for (SourceView& view : views) {
    view.probe(samples_for(view));
    uncertain += view.is_exact ? 0 : view.unblocked + 1e-30;
  }
  const double variance = std::pow(noise * light(), 2);
  Integral total;
  for (SourceView& view : views) {
    const Integral part = view.is_exact
                              ? Integral{view.rough}
                              : view.integrate(samples_for(view), variance * (view.unblocked + 1e-30) / uncertain,
                                               most_samples_at_unit_noise / (noise * noise));
    total = {total.value + part.value, total.variance + part.variance};
  }
  return total;
}

}  // namespace lambent
