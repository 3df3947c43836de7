#include "light/sources.h"

#include "core/parallel.h"
#include "light/form_factor.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// Within this many of its radii, an emitter is sampled by solid angle, which is dearer.
constexpr float near_radii = 1.6F;
// Below this cosine on its facet, a shadow ray starts from the curved surface.
constexpr float grazing_cosine = 0.02F;

Vec3 shadow_origin(const Receiver& receiver, Vec3 direction) {
  return dot(direction, receiver.facet_normal) < grazing_cosine ? receiver.origin + receiver.lift : receiver.origin;
}

inline LightSample sample_sun(const Sun& sun, const Receiver& receiver, Vec2 u) {
  // Uniform over the disc's projection, which makes the irradiance on a facing plane exact.
  const Vec2 place = square_to_disc(u) * std::sin(sun.angular_radius);
  const Vec3 direction =
      sun.toward + Frame(sun.toward).along(place) / std::sqrt(std::max(1 - dot(place, place), 1e-6F));
  return {{shadow_origin(receiver, direction), direction}, sun.irradiance * std::max(receiver.facing(direction), 0.F)};
}

}  // namespace

void Sources::learn_visibility(std::span<const Index> clusters, std::size_t count,
                               const std::function<Hit(std::size_t)>& hit_at) {
  if (lights.nodes.size() < 2) return;
  lights.learn(clusters, parallel_collect<LightTree::Try>(count, 256, [&](std::size_t k, auto& found) {
                 const Hit hit = hit_at(k);
                 if (!hit) return;
                 const Receiver receiver = receiver_at(tracer, hit);
                 Random random(k, 14);
                 Index leaf = 0;
                 if (lights.descend(leaf, receiver, random.next()) == 0) return;
                 const LightSample light = sample_light(leaf, receiver, random.next2(), false);
                 found.push_back({receiver.face, leaf, sum(light.irradiance) > 0 && !tracer.blocked(light.ray)});
               }));
}

bool Sources::is_point(Index source) const {
  return is_sun(source) ? sun_at(source).angular_radius == 0 : lights.point_light_at(source) != nullptr;
}

std::size_t Sources::choose(const Receiver& receiver, Choices& choices) const {
  std::size_t count = lights.choose(receiver, choices);
  const auto& suns = tracer.scene.suns;
  if (suns.size() > choices.size() - LightTree::most_choices) {
    choices[count++] = any_sun;
    return count;
  }
  for (Index k = 0; k < suns.size(); ++k)
    if (dot(suns[k].toward, receiver.normal) > -suns[k].angular_radius) choices[count++] = first_sun() + k;
  return count;
}

std::optional<Rgb> Sources::unblocked_irradiance(Index source, const Receiver& receiver) const {
  if (source == any_sun) return std::nullopt;
  if (is_sun(source)) {
    const Sun& sun = sun_at(source);
    const float cosine = dot(sun.toward, receiver.normal);
    return cosine >= std::sin(sun.angular_radius) ? std::optional(sun.irradiance * cosine) : std::nullopt;
  }
  if (is_point(source)) return sample_light(source, receiver, {}, false).irradiance;
  const Emitter* emitter = lights.emitter_at(source);
  if (emitter == nullptr || !emitter->is_uniform) return std::nullopt;
  return tracer.scene.material_of(emitter->polygon).emission *
         (pi * float(form_factor(receiver.origin, receiver.normal, emitter->outline())));
}

float Sources::pick_sun(Index& source, const Receiver& receiver, float pick) const {
  const auto& suns = tracer.scene.suns;
  const auto strength = [&](const Sun& sun) {
    return sum(sun.irradiance) * std::max(receiver.facing(sun.toward) + sun.angular_radius, 0.F);
  };
  float total = 0;
  for (const Sun& sun : suns) total += strength(sun);
  float left = pick * total;
  for (Index k = 0; k < suns.size(); ++k) {
    source = first_sun() + k;
    if ((left -= strength(suns[k])) < 0) return strength(suns[k]) / total;
  }
  return 0;
}

LightSample Sources::sample_light(Index source, const Receiver& receiver, Vec2 u, bool bounded) const {
  if (is_sun(source)) return sample_sun(sun_at(source), receiver, u);
  const LightTree::Node& node = lights.nodes[source];
  const Emitter* emitter = lights.emitter_at(source);
  Vec3 target = node.centre;
  float solid_angle = -1;
  if (emitter != nullptr && bounded &&
      length_squared(node.centre - receiver.origin) < square(near_radii * node.radius)) {
    std::tie(target, solid_angle) = emitter->point_by_solid_angle(receiver.origin, u);
  } else if (emitter != nullptr) {
    target = emitter->point_at(u);
  }
  const Vec3 offset = target - receiver.origin;
  const float inverse = 1 / std::sqrt(length_squared(offset) + 1e-30F);
  const Vec3 direction = offset * inverse;
  const float cosine = std::max(receiver.facing(direction), 0.F);
  const Vec3 origin = shadow_origin(receiver, direction);
  if (emitter == nullptr) {
    const Rgb intensity = lights.point_light_at(source)->intensity_toward(-direction);
    return {{origin, target - origin, 1 - 1e-4F - 4 * node.clearance() * inverse},
            intensity * (cosine * square(inverse))};
  }
  const float leaving = -dot(direction, emitter->normal);
  if (leaving <= 0 || (!emitter->is_uniform && is_hole_at(tracer.scene, emitter->polygon, target))) return {};
  if (solid_angle < 0) solid_angle = emitter->area * leaving * square(inverse);
  return {{origin, target + node.clearance() * emitter->normal - origin, 1 - 2e-5F},
          emission_at(tracer.scene, emitter->polygon, target) * (cosine * solid_angle)};
}

LightSample Sources::sample(Index source, const Receiver& receiver, float pick, Vec2 u, bool is_even) const {
  // A light that was asked for by name has a closed form to scale it, so its weights need no bound.
  const Emitter* named = is_sun(source) ? nullptr : lights.emitter_at(source);
  const bool bounded = is_even || named == nullptr || !named->is_uniform;
  const float probability = source == any_sun ? pick_sun(source, receiver, pick)
                                              : (is_sun(source) ? 1 : lights.descend(source, receiver, pick));
  if (probability == 0) return {};
  const LightSample light = sample_light(source, receiver, u, bounded);
  return {light.ray, light.irradiance / probability};
}

void Sources::sample(Index source, const Receiver& receiver, std::span<const Vec2, packet_size> u, Random& random,
                     std::span<LightSample, packet_size> samples) const {
  if (source != any_sun && is_sun(source)) {
    // Copies cannot alias the samples, so the loop works out what they share only once.
    std::ranges::transform(u, samples.begin(),
                           [sun = sun_at(source), receiver](Vec2 place) { return sample_sun(sun, receiver, place); });
    return;
  }
  const bool is_single = !is_sun(source) && lights.nodes[source].light != no_index;
  std::ranges::transform(u, samples.begin(), [&](Vec2 place) {
    return sample(source, receiver, place.x, is_single ? place : Vec2(random.next(), place.y), true);
  });
}

Rgb Sources::estimate(const Receiver& receiver, float pick, Vec2 u) const {
  Rgb total(0);
  const auto add = [&](Index source, float probability) {
    if (probability == 0) return;
    const auto [ray, irradiance] = sample_light(source, receiver, u, true);
    if (!(sum(irradiance) > 0) || tracer.blocked(ray)) return;
    const bool lifted_through_a_wall =
        ray.origin != receiver.origin && tracer.blocked({receiver.origin, receiver.lift, 1});
    if (!lifted_through_a_wall) total += irradiance * tracer.transmittance(ray, ray.reach) / probability;
  };
  Index source = 0;
  const float in_tree = lights.nodes.empty() ? 0 : lights.descend(source, receiver, pick);
  add(source, in_tree);
  const float among_suns = pick_sun(source, receiver, pick);
  add(source, among_suns);
  return total;
}

std::optional<Ray> Sources::toward_a_light(Vec3 point, float pick) const {
  const Receiver receiver{point, Vec3(0)};
  const float sun_share = tracer.scene.suns.empty() ? 0 : (lights.nodes.empty() ? 1 : 0.5F);
  if (lights.nodes.empty() && sun_share == 0) return std::nullopt;
  Index source = 0;
  const float probability = pick < sun_share ? pick_sun(source, receiver, pick / sun_share)
                                             : lights.descend(source, receiver, (pick - sun_share) / (1 - sun_share));
  if (probability == 0) return std::nullopt;
  const LightSample middle = sample_light(source, receiver, Vec2(0.5F), false);
  return sum(middle.irradiance) > 0 ? std::optional(middle.ray) : std::nullopt;
}

}  // namespace lambent
