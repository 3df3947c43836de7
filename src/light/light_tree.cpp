#include "light/light_tree.h"

#include "core/box_tree.h"

namespace lambent {
namespace {

// A branch with less than this share of the light is sampled as a whole.
constexpr float minor_share = 0.012F;
// So is one that looks smaller than this many radians, however bright: its lights cast much the same shadows.
constexpr float compact_angle = 0.06F;
// The rest of a choice ignores them, in case a part of the cluster sees what the tries did not.
constexpr float trust_in_sightings = 0.85F;

float mean_intensity(const PointLight& light) {
  constexpr Index directions = 256;
  float total = 0;
  for (Index k = 0; k < directions; ++k) total += sum(light.intensity_toward(square_to_sphere(even_point(k, 0))));
  // A beam can be narrow enough for every direction to miss it.
  return std::max(total / directions, 1e-3F * sum(light.intensity));
}

}  // namespace

LightTree::LightTree(const Tracer& tracer) : scene_(tracer.scene), emitters_(find_emitters(tracer)) {
  std::vector<Box> boxes(emitters_.size());
  for (std::size_t k = 0; k < emitters_.size(); ++k)
    for (const Vec3 corner : emitters_[k].outline()) boxes[k].add(corner);
  for (const PointLight& light : scene_.point_lights) boxes.push_back({light.position, light.position});
  const BoxTree tree(boxes, 1);
  nodes.resize(tree.nodes.size());
  for (std::size_t k = nodes.size(); k-- > 0;) {
    const BoxTree::Node& place = tree.nodes[k];
    Node& node = nodes[k] = {place.box.centre(), 0.5F * length(place.box.size()), Vec3(0), 0, 0};
    if (place.count == 0) {
      node.second = place.first;
      const Node& a = nodes[k + 1];
      const Node& b = nodes[node.second];
      node.aim = a.aim + b.aim;
      node.aimed = length(node.aim);
      // Emitters that face different ways: a quarter of what cancels leaves in any direction, on average.
      const float tilt = a.aimed > 0 && b.aimed > 0 ? distance(a.aim / a.aimed, b.aim / b.aimed) : 0;
      node.scattered = a.scattered + b.scattered + 0.25F * tilt * std::min(a.aimed, b.aimed);
    } else if (node.light = tree.items[place.first]; node.light < emitters_.size()) {
      const Emitter& emitter = emitters_[node.light];
      node.aimed = sum(scene_.material_of(emitter.polygon).emission) * emitter.area;
      node.aim = node.aimed * emitter.normal;
    } else {
      node.scattered = mean_intensity(scene_.point_lights[node.light - emitters_.size()]);
    }
  }
}

void LightTree::learn(std::span<const Index> clusters, std::span<const Try> tries) {
  sightings_ = Sightings(clusters, 2 * tries.size());
  for (const auto& [face, leaf, seen] : tries) {
    for (Index node = 0; node != leaf;) {
      node = leaf < nodes[node].second ? node + 1 : nodes[node].second;
      sightings_.record(face, node, seen);
    }
  }
}

float LightTree::importance(Index index, const Receiver& receiver) const {
  const Node& node = nodes[index];
  const Vec3 offset = node.centre - receiver.origin;
  const float distance_squared = length_squared(offset) + 1e-30F;
  const float inverse = 1 / std::sqrt(distance_squared);
  const Vec3 direction = offset * inverse;
  if (const PointLight* light = point_light_at(index)) {
    const Rgb intensity = light->intensity_toward(-direction);
    return sum(intensity) * std::max(receiver.facing(direction), 0.F) / distance_squared;
  }
  // Each cosine is raised by the node's apparent size, so that it is 0 only where no light can arrive.
  const float slack = node.radius * inverse;
  const auto cosine = [&](float value) {
    return std::clamp(std::max(value + 0.3F * slack, 0.3F * (value + slack)), 0.F, 1.F);
  };
  const float toward = node.aimed > 0 ? -dot(node.aim, direction) / node.aimed : 0;
  const float leaving = !node.is_leaf() || toward > 0 ? node.aimed * cosine(toward) : 0;
  return (leaving + node.scattered) * cosine(receiver.facing(direction)) /
         (distance_squared + 0.4F * square(node.radius));
}

std::size_t LightTree::choose(const Receiver& receiver, std::span<Index> choices) const {
  struct Choice {
    Index node;
    float importance;
  };
  std::array<Choice, most_choices + 1> branches;
  std::size_t branch_count = 0;
  std::size_t count = 0;
  float total = 0;
  const auto weaker = [](const Choice& a, const Choice& b) { return a.importance < b.importance; };
  const auto offer = [&](Index index) {
    const Node& node = nodes[index];
    const Choice choice{index, importance(index, receiver)};
    if (!(choice.importance > 0)) return;
    total += choice.importance;
    const bool many = node.second > index + 4;
    if (node.is_leaf() ||
        (many && square(node.radius) < square(compact_angle) * length_squared(node.centre - receiver.origin))) {
      choices[count++] = index;
    } else {
      branches[branch_count++] = choice;
      std::push_heap(branches.begin(), branches.begin() + branch_count, weaker);
    }
  };
  if (!nodes.empty()) offer(0);
  const float minor = nodes.size() < most_choices ? 0 : minor_share;
  while (branch_count > 0 && count + branch_count < most_choices && branches[0].importance > minor * total) {
    std::pop_heap(branches.begin(), branches.begin() + branch_count--, weaker);
    const Choice branch = branches[branch_count];
    total -= branch.importance;
    offer(branch.node + 1);
    offer(nodes[branch.node].second);
  }
  for (const Choice& branch : std::span(branches).first(branch_count)) choices[count++] = branch.node;
  return count;
}

float LightTree::descend(Index& node, const Receiver& receiver, float pick) const {
  float probability = 1;
  while (!nodes[node].is_leaf()) {
    const float first = importance(node + 1, receiver);
    const float second = importance(nodes[node].second, receiver);
    if (!(first + second > 0)) return 0;
    float share = first / (first + second);
    if (sightings_.knows(receiver.face)) {
      const float seen = first * sightings_.visibility(receiver.face, node + 1);
      share = glm::mix(share, seen / (seen + second * sightings_.visibility(receiver.face, nodes[node].second)),
                       trust_in_sightings);
    }
    const bool takes_first = pick < share;
    node = takes_first ? node + 1 : nodes[node].second;
    pick = std::min(takes_first ? pick / share : (pick - share) / (1 - share), 1 - 1e-7F);
    probability *= takes_first ? share : 1 - share;
  }
  return probability;
}

}  // namespace lambent
