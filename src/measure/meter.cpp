#include "measure/meter.h"

#include "core/quantile.h"
#include "light/path_tracer.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// Of the unit square. Tracing a wider packet as a bundle is slower than tracing its rays apart.
constexpr float narrow_packet = 0.017F;
constexpr Index brightness_samples = 4096;
// The brightest vertices lie right beside lamps, and reflect too little in all to be worth seeking.
constexpr float bright_quantile = 0.99F;
// A source is probed so finely that a part which falls between the rays is no more than twice the noise allowed.
constexpr double unseen_noises = 2;
// But with no more rays than a source of this many times the receiver's light would get.
constexpr double deepest_shadow = 4;
constexpr double most_samples_at_unit_noise = 4;

float find_brightest(const Scene& scene, const LitMesh& mesh) {
  float sky = 0;
  std::vector<float> reflected;
  for (Index k = 0; k < brightness_samples; ++k) {
    sky = std::max(sky, pi * luminance(scene.sky.gathered_radiance(square_to_sphere(even_point(k, 0)))));
    const auto triangle = Index(std::uint64_t(k) * mesh.visible_triangles / brightness_samples);
    for (const int side : {front, back}) {
      const Rgb reflectance = scene.material_of(mesh.surface.triangles[triangle].polygons[side]).reflectance;
      reflected.push_back(luminance(reflectance * mesh.irradiance_at(triangle, side, 0, 0)));
    }
  }
  return std::max(sky, quantile(reflected, bright_quantile, 0));
}

/// What one source sends to a receiver along a packet of shadow rays, and what of that arrives.
struct Beam {
  Packet<Rgb> sent, arrived;

  Beam(const Sources& sources, Index source, bool is_single, const Receiver& receiver, const Packet<Vec2>& u,
       Random& random) {
    Packet<Ray> rays;
    for (int k = 0; k < packet_size; ++k) {
      // Among many lights the choice of one matters most, so it takes a stratified coordinate.
      const LightSample sample =
          sources.sample(source, receiver, u[k].x, is_single ? u[k] : Vec2(random.next(), u[k].y));
      sent[k] = sample.irradiance;
      rays[k] = sum(sent[k]) > 0 ? sample.ray : Ray{receiver.origin, receiver.normal, 0};
    }
    const std::uint32_t blocked = sources.tracer.blocked(rays, Coherence::bundled);
    for (int k = 0; k < packet_size; ++k)
      arrived[k] = (blocked >> k & 1) != 0 ? Rgb(0) : sent[k] * sources.tracer.transmittance(rays[k], rays[k].reach);
  }
};

/// One source as a receiver sees it. Its light is `seen` times the closed form, plus the mean of `remainder`.
class SourceView {
 public:
  SourceView(const Sources& sources, Index source, const Receiver& receiver, Random& random)
      : sources_(sources),
        source_(source),
        receiver_(receiver),
        random_(random),
        closed_form_(sources.unblocked_irradiance(source, receiver)) {
    if (closed_form_ && !(sum(*closed_form_) > 0)) return;
    probe(packet_size);
  }

  /// Estimates the light with and without what stands in the way.
  void probe(double samples) {
    const bool is_point = closed_form_ && sources_.is_point(source_);
    if (is_point && probed_) return;
    Vec3d sent(0), arrived(0);
    const auto tally = [&](const Packet<Vec2>& u) {
      const Beam beam = trace(u);
      for (int k = 0; k < packet_size; ++k) sent += beam.sent[k], arrived += beam.arrived[k];
      return beam.arrived;
    };
    rough = Cubature(tally, samples, random_).pilot().value;
    seen_ = arrived / max(sent, 1e-300);
    unblocked = closed_form_ ? luminance(*closed_form_) : luminance(Rgb(sent)) / samples;
    if (closed_form_) rough = seen_ * *closed_form_;
    is_exact = closed_form_ && (is_point || arrived == sent || arrived == Vec3d(0));
    probed_ = true;
  }

  Integral integrate(double samples, double variance, double most_samples) {
    const Rgb share = closed_form_ ? seen_ : Rgb(0);
    const auto remainder = [&](const Packet<Vec2>& u) {
      Beam beam = trace(u);
      for (int k = 0; k < packet_size; ++k) beam.arrived[k] -= share * beam.sent[k];
      return beam.arrived;
    };
    Integral result = Cubature(remainder, samples, random_).integrate(variance, most_samples);
    result.value = max(result.value + share * closed_form_.value_or(Rgb(0)), 0.F);
    return result;
  }

  bool can_light() const { return probed_; }

  Rgb rough{0};
  double unblocked = 0;
  bool is_exact = true;

 private:
  Beam trace(const Packet<Vec2>& u) { return {sources_, source_, closed_form_.has_value(), receiver_, u, random_}; }

  const Sources& sources_;
  Index source_;
  const Receiver& receiver_;
  Random& random_;
  std::optional<Rgb> closed_form_;
  Rgb seen_{0};
  bool probed_ = false;
};

}  // namespace

Meter::Meter(const Scene& scene, const LitMesh& mesh)
    : mesh(mesh),
      bounds(box_around(scene.positions)),
      tracer(scene, mesh.surface, BuildEffort::thorough, mesh.visible_triangles),
      sources(tracer),
      brightest(find_brightest(scene, mesh)) {}

Cubature::Integrand Meter::hemisphere(const Receiver& receiver, Random& random, GatherMode& mode) const {
  return [this, origin = receiver.origin, frame = Frame(receiver.normal), &random, &mode](const Packet<Vec2>& u) {
    Packet<Ray> rays;
    Packet<Hit> hits;
    Packet<Rgb> values;
    for (int k = 0; k < packet_size; ++k) rays[k] = {origin, frame.cosine_direction(u[k])};
    const bool is_narrow = distance(u.back(), u.front()) < narrow_packet;
    tracer.intersect(rays, hits, is_narrow ? Coherence::bundled : Coherence::scattered);
    // The mesh outgrows the caches, and these waits overlap.
    for (const Hit& hit : hits) {
      if (!hit) continue;
      __builtin_prefetch(&tracer.surface.triangles[hit.triangle]);
      if (!mesh.light[hit.triangle].lit(hit.side)) continue;
      for (const Index corner : mesh.light[hit.triangle].corners[hit.side])
        __builtin_prefetch(&mesh.irradiance[corner]);
    }
    for (int k = 0; k < packet_size; ++k) {
      const Hit& hit = hits[k];
      const Rgb tint = tracer.transmittance(rays[k], hit.distance);
      if (!hit) {
        values[k] = tint * pi * tracer.scene.sky.gathered_radiance(rays[k].direction);
        continue;
      }
      const Vec3 position = origin + hit.distance * rays[k].direction;
      const Rgb reflectance = tint * reflectance_at(tracer.scene, polygon_at(tracer, hit), position);
      values[k] = Rgb(0);
      if (!(sum(reflectance) > 0)) continue;
      if (mesh.light[hit.triangle].lit(hit.side)) {
        const Rgb irradiance = mesh.irradiance_at(hit.triangle, hit.side, hit.u, hit.v);
        values[k] = reflectance * irradiance;
        if (mode.records) mode.sightings.push_back({hit, reflectance, irradiance});
      } else if (random.next() < mode.path_share) {
        values[k] =
            reflectance / mode.path_share * trace_irradiance(sources, receiver_at(tracer, hit), random.next2(), random);
      }
    }
    return values;
  };
}

Integral Meter::direct(const Receiver& receiver, double noise, double background, Random& random) const {
  Sources::Choices choices;
  std::vector<SourceView> views;
  for (const Index source : std::span(choices.data(), sources.choose(receiver, choices)))
    if (const SourceView view(sources, source, receiver, random); view.can_light()) views.push_back(view);
  const auto light = [&] {
    double total = background;
    for (const SourceView& view : views) total += luminance(view.rough);
    return std::max(total, 1e-30);
  };
  const auto samples_for = [&, total = light()](const SourceView& view) {
    return std::max<double>(std::min(view.unblocked / total, deepest_shadow) / (unseen_noises * noise), packet_size);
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
                              : view.integrate(samples_for(view) / 4, variance * (view.unblocked + 1e-30) / uncertain,
                                               most_samples_at_unit_noise / (noise * noise));
    total = {total.value + part.value, total.variance + part.variance};
  }
  return total;
}

}  // namespace lambent
