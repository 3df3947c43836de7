#include "light/sources.h"

#include "core/box_tree.h"
#include "core/parallel.h"
#include "light/form_factor.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A branch with less than this share of the light is sampled as a whole.
constexpr float minor_share = 0.012F;
// So is one that looks smaller than this many radians, however bright: its lights cast much the same shadows.
constexpr float compact_angle = 0.06F;
constexpr std::size_t most_tree_choices = 40;
// The rest of a choice ignores them, in case a part of the cluster sees what the tries did not.
constexpr float trust_in_sightings = 0.85F;
// Below this cosine, a shadow ray starts from the curved surface.
constexpr float grazing_cosine = 0.4F;

/// A zero normal stands for a receiver that faces every light.
float facing(const Receiver& receiver, Vec3 direction) {
  return receiver.normal == Vec3(0) ? 1 : dot(receiver.normal, direction);
}

Vec3 shadow_origin(const Receiver& receiver, float cosine) {
  return cosine < grazing_cosine ? receiver.origin + receiver.lift : receiver.origin;
}

float mean_intensity(const PointLight& light) {
  constexpr Index directions = 256;
  float total = 0;
  for (Index k = 0; k < directions; ++k) total += sum(light.intensity_toward(square_to_sphere(even_point(k, 0))));
  // A beam can be narrow enough for every direction to miss it.
  return std::max(total / directions, 1e-3F * sum(light.intensity));
}

}  // namespace

Sources::Sources(const Tracer& tracer) : tracer(tracer), emitters_(find_emitters(tracer)) {
  const Scene& scene = tracer.scene;
  std::vector<Box> boxes(emitters_.size());
  for (std::size_t k = 0; k < emitters_.size(); ++k)
    for (const Vec3 corner : emitters_[k].outline()) boxes[k].add(corner);
  for (const PointLight& light : scene.point_lights) boxes.push_back({light.position, light.position});
  const BoxTree tree(boxes, 1);
  nodes_.resize(tree.nodes.size());
  for (std::size_t k = nodes_.size(); k-- > 0;) {
    const BoxTree::Node& place = tree.nodes[k];
    Node& node = nodes_[k] = {place.box.centre(), 0.5F * length(place.box.size()), Vec3(0), 0, 0};
    if (place.count == 0) {
      node.second = place.first;
      const Node& a = nodes_[k + 1];
      const Node& b = nodes_[node.second];
      node.aim = a.aim + b.aim;
      node.aimed = length(node.aim);
      // Emitters that face different ways: a quarter of what cancels leaves in any direction, on average.
      const float tilt = a.aimed > 0 && b.aimed > 0 ? distance(a.aim / a.aimed, b.aim / b.aimed) : 0;
      node.scattered = a.scattered + b.scattered + 0.25F * tilt * std::min(a.aimed, b.aimed);
    } else if (node.light = tree.items[place.first]; node.light < emitters_.size()) {
      const Emitter& emitter = emitters_[node.light];
      node.aimed = sum(scene.material_of(emitter.polygon).emission) * emitter.area;
      node.aim = node.aimed * emitter.normal;
    } else {
      node.scattered = mean_intensity(scene.point_lights[node.light - emitters_.size()]);
    }
  }
}

void Sources::learn_visibility(std::span<const Index> clusters, std::size_t count,
                               const std::function<Hit(std::size_t)>& hit_at) {
  if (nodes_.size() < 2) return;
  struct Try {
    Index face, leaf;
    bool seen;
  };
  const auto tries = parallel_collect<Try>(count, 256, [&](std::size_t k, auto& found) {
    const Hit hit = hit_at(k);
    if (!hit) return;
    const Receiver receiver = receiver_at(tracer, hit);
    Random random(k, 14);
    Index leaf = 0;
    if (descend(leaf, receiver, random.next()) == 0) return;
    const LightSample light = sample_light(leaf, receiver, random.next2(), false);
    found.push_back({receiver.face, leaf, sum(light.irradiance) > 0 && !tracer.blocked(light.ray)});
  });
  sightings_ = Sightings(clusters, 2 * tries.size());
  for (const auto& [face, leaf, seen] : tries) {
    for (Index node = 0; node != leaf;) {
      node = leaf < nodes_[node].second ? node + 1 : nodes_[node].second;
      sightings_.record(face, node, seen);
    }
  }
}

bool Sources::is_point(Index source) const {
  if (is_sun(source)) return tracer.scene.suns[source - nodes_.size()].angular_radius == 0;
  return nodes_[source].light != no_index && nodes_[source].light >= emitters_.size();
}

float Sources::importance(Index index, const Receiver& receiver) const {
  const Node& node = nodes_[index];
  const Vec3 offset = node.centre - receiver.origin;
  const float distance_squared = length_squared(offset) + 1e-30F;
  const float inverse = 1 / std::sqrt(distance_squared);
  const Vec3 direction = offset * inverse;
  if (node.light != no_index && node.light >= emitters_.size()) {
    const Rgb intensity = tracer.scene.point_lights[node.light - emitters_.size()].intensity_toward(-direction);
    return sum(intensity) * std::max(facing(receiver, direction), 0.F) / distance_squared;
  }
  // Each cosine is raised by the node's apparent size, so that it is 0 only where no light can arrive.
  const float slack = node.radius * inverse;
  const auto cosine = [&](float value) {
    return std::clamp(std::max(value + 0.3F * slack, 0.3F * (value + slack)), 0.F, 1.F);
  };
  const float toward = node.aimed > 0 ? -dot(node.aim, direction) / node.aimed : 0;
  const float leaving = node.light == no_index || toward > 0 ? node.aimed * cosine(toward) : 0;
  return (leaving + node.scattered) * cosine(facing(receiver, direction)) /
         (distance_squared + 0.4F * square(node.radius));
}

std::size_t Sources::choose(const Receiver& receiver, Choices& choices) const {
  std::array<Choice, most_tree_choices + 1> branches;
  std::size_t branch_count = 0;
  std::size_t count = 0;
  float total = 0;
  const auto weaker = [](const Choice& a, const Choice& b) { return a.importance < b.importance; };
  const auto offer = [&](Index index) {
    const Node& node = nodes_[index];
    const Choice choice{index, importance(index, receiver)};
    if (!(choice.importance > 0)) return;
    total += choice.importance;
    const bool many = node.second > index + 4;
    if (node.light != no_index ||
        (many && square(node.radius) < square(compact_angle) * length_squared(node.centre - receiver.origin))) {
      choices[count++] = choice;
    } else {
      branches[branch_count++] = choice;
      std::push_heap(branches.begin(), branches.begin() + branch_count, weaker);
    }
  };
  if (!nodes_.empty()) offer(0);
  const float minor = nodes_.size() < most_tree_choices ? 0 : minor_share;
  while (branch_count > 0 && count + branch_count < most_tree_choices && branches[0].importance > minor * total) {
    std::pop_heap(branches.begin(), branches.begin() + branch_count--, weaker);
    const Choice branch = branches[branch_count];
    total -= branch.importance;
    offer(branch.source + 1);
    offer(nodes_[branch.source].second);
  }
  count = std::copy_n(branches.begin(), branch_count, choices.begin() + count) - choices.begin();
  const auto& suns = tracer.scene.suns;
  if (suns.size() > most_choices - most_tree_choices) {
    choices[count++] = {no_index, 1};
    return count;
  }
  for (Index k = 0; k < suns.size(); ++k)
    if (dot(suns[k].toward, receiver.normal) > -suns[k].angular_radius)
      choices[count++] = {Index(nodes_.size() + k), 1};
  return count;
}

std::optional<Rgb> Sources::unblocked_irradiance(Index source, const Receiver& receiver) const {
  if (is_sun(source)) {
    if (source == no_index) return std::nullopt;
    const Sun& sun = tracer.scene.suns[source - nodes_.size()];
    const float cosine = dot(sun.toward, receiver.normal);
    return cosine >= std::sin(sun.angular_radius) ? std::optional(sun.irradiance * cosine) : std::nullopt;
  }
  const Index light = nodes_[source].light;
  if (light == no_index) return std::nullopt;
  if (light >= emitters_.size()) return sample_light(source, receiver, {}, false).irradiance;
  const Emitter& emitter = emitters_[light];
  if (!emitter.is_uniform) return std::nullopt;
  return tracer.scene.material_of(emitter.polygon).emission *
         (pi * float(form_factor(receiver.origin, receiver.normal, emitter.outline())));
}

float Sources::descend(Index& node, const Receiver& receiver, float pick) const {
  float probability = 1;
  while (nodes_[node].light == no_index) {
    const float first = importance(node + 1, receiver);
    const float second = importance(nodes_[node].second, receiver);
    if (!(first + second > 0)) return 0;
    float share = first / (first + second);
    if (sightings_.knows(receiver.face)) {
      const float seen = first * sightings_.visibility(receiver.face, node + 1);
      share = glm::mix(share, seen / (seen + second * sightings_.visibility(receiver.face, nodes_[node].second)),
                       trust_in_sightings);
    }
    const bool takes_first = pick < share;
    node = takes_first ? node + 1 : nodes_[node].second;
    pick = std::min(takes_first ? pick / share : (pick - share) / (1 - share), 1 - 1e-7F);
    probability *= takes_first ? share : 1 - share;
  }
  return probability;
}

float Sources::pick_sun(Index& source, const Receiver& receiver, float pick) const {
  const auto& suns = tracer.scene.suns;
  const auto strength = [&](const Sun& sun) {
    return sum(sun.irradiance) * std::max(facing(receiver, sun.toward) + sun.angular_radius, 0.F);
  };
  float total = 0;
  for (const Sun& sun : suns) total += strength(sun);
  float left = pick * total;
  for (Index k = 0; k < suns.size(); ++k) {
    source = Index(nodes_.size()) + k;
    if ((left -= strength(suns[k])) < 0) return strength(suns[k]) / total;
  }
  return 0;
}

LightSample Sources::sample_light(Index source, const Receiver& receiver, Vec2 u, bool bounded) const {
  const Scene& scene = tracer.scene;
  if (is_sun(source)) {
    const Sun& sun = scene.suns[source - nodes_.size()];
    // Uniform over the disc's projection, which makes the irradiance on a facing plane exact.
    const Vec2 place = square_to_disc(u) * std::sin(sun.angular_radius);
    const Vec3 slope = Frame(sun.toward).along(place) / std::sqrt(std::max(1 - dot(place, place), 1e-6F));
    const float cosine = facing(receiver, sun.toward + slope);
    return {{shadow_origin(receiver, cosine), sun.toward + slope}, sun.irradiance * std::max(cosine, 0.F)};
  }
  const Node& node = nodes_[source];
  const bool is_emitter = node.light < emitters_.size();
  Vec3 target = node.centre;
  float solid_angle = -1;
  if (is_emitter && bounded && length_squared(node.centre - receiver.origin) < square(2.5F * node.radius)) {
    std::tie(target, solid_angle) = emitters_[node.light].point_by_solid_angle(receiver.origin, u);
  } else if (is_emitter) {
    target = emitters_[node.light].point_at(u);
  }
  const Vec3 offset = target - receiver.origin;
  const float inverse = 1 / std::sqrt(length_squared(offset) + 1e-30F);
  const Vec3 direction = offset * inverse;
  const float cosine = std::max(facing(receiver, direction), 0.F);
  const Vec3 origin = shadow_origin(receiver, cosine);
  const float clearance = clearance_for(max_component(abs(node.centre)) + node.radius);
  if (!is_emitter) {
    const Rgb intensity = scene.point_lights[node.light - emitters_.size()].intensity_toward(-direction);
    return {{origin, target - origin, 1 - 1e-4F - 4 * clearance * inverse}, intensity * (cosine * square(inverse))};
  }
  const Emitter& emitter = emitters_[node.light];
  const float leaving = -dot(direction, emitter.normal);
  if (leaving <= 0 || (!emitter.is_uniform && is_hole_at(scene, emitter.polygon, target))) return {};
  if (solid_angle < 0) solid_angle = emitter.area * leaving * square(inverse);
  return {{origin, target + clearance * emitter.normal - origin, 1 - 2e-5F},
          emission_at(scene, emitter.polygon, target) * (cosine * solid_angle)};
}

LightSample Sources::sample(Index source, const Receiver& receiver, float pick, Vec2 u) const {
  const Index asked = source;
  const float probability =
      source == no_index ? pick_sun(source, receiver, pick) : (is_sun(source) ? 1 : descend(source, receiver, pick));
  if (probability == 0) return {};
  // A light that was asked for by name has a closed form to scale it, so its weights need no bound.
  LightSample result = sample_light(
      source, receiver, u,
      source != asked || (!is_sun(source) && !is_point(source) && !emitters_[nodes_[source].light].is_uniform));
  result.irradiance /= probability;
  return result;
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
  const float in_tree = nodes_.empty() ? 0 : descend(source, receiver, pick);
  add(source, in_tree);
  const float among_suns = pick_sun(source, receiver, pick);
  add(source, among_suns);
  return total;
}

std::optional<Ray> Sources::toward_a_light(Vec3 point, float pick) const {
  const Receiver receiver{point, Vec3(0)};
  const float sun_share = tracer.scene.suns.empty() ? 0 : (nodes_.empty() ? 1 : 0.5F);
  if (nodes_.empty() && sun_share == 0) return std::nullopt;
  Index source = 0;
  const float probability = pick < sun_share ? pick_sun(source, receiver, pick / sun_share)
                                             : descend(source, receiver, (pick - sun_share) / (1 - sun_share));
  if (probability == 0) return std::nullopt;
  const LightSample middle = sample_light(source, receiver, Vec2(0.5F), false);
  return sum(middle.irradiance) > 0 ? std::optional(middle.ray) : std::nullopt;
}

}  // namespace lambent
