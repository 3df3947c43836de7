#include "light/hot_spots.h"

#include <map>

#include "core/parallel.h"

namespace lambent {
namespace {

constexpr Index photons_from_a_lamp = 256;
constexpr std::size_t most_lamps = 2048;
constexpr std::size_t most_spots = 192;
// Emitters within this share of the room's size are one lamp.
constexpr float lamp_size = 0.1F;

/// A cube of this share of the room's size is hot if it takes that share of a lamp's light: some 30 times its due.
struct Scale {
  float size, share;
};
constexpr std::array<Scale, 3> scales{{{0.4F, 0.35F}, {0.13F, 0.04F}, {0.04F, 0.03F}}};

// A spot is kept if it has this share of the room's light, and is some ten times as bright as the room.
constexpr float least_share = 0.004F;
constexpr float least_concentration = 2.5F;

struct Landing {
  Vec3 position;
  float power;
};

void find_spots(std::span<const Landing> landings, float sent, float lamp_power, float room_size,
                std::vector<HotSpot>& spots) {
  for (const Scale& scale : scales) {
    std::map<std::array<float, 3>, std::pair<Box, float>> cubes;
    for (const auto& [position, power] : landings) {
      const Vec3 cube = floor(position / (scale.size * room_size) + 0.37F);
      auto& [box, total] = cubes[{cube.x, cube.y, cube.z}];
      box.add(position);
      total += power;
    }
    for (const auto& [cube, taken] : cubes) {
      const auto& [box, total] = taken;
      const float radius = 0.55F * length(box.size()) + 0.1F * scale.size * room_size;
      if (total > scale.share * sent) spots.push_back({box.centre(), radius, lamp_power * total / sent});
    }
  }
}

/// A ray that leaves one of the branch's lights, and its share of their power, which is 1 on average.
std::pair<Ray, float> emit(const LightTree& lights, Index node, Vec2 u, Random& random) {
  const auto& nodes = lights.nodes;
  while (!nodes[node].is_leaf()) {
    const float first = nodes[node + 1].power();
    node = random.next() * (first + nodes[nodes[node].second].power()) < first ? node + 1 : nodes[node].second;
  }
  const LightTree::Node& leaf = nodes[node];
  if (const Emitter* emitter = lights.emitter_at(node))
    return {bounce({emitter->point_at(random.next2()) + leaf.clearance() * emitter->normal, emitter->normal}, u), 1};
  const Vec3 direction = square_to_sphere(u);
  return {{leaf.centre, direction},
          sum(lights.point_light_at(node)->intensity_toward(direction)) / (leaf.scattered + 1e-30F)};
}

}  // namespace

std::vector<HotSpot> find_hot_spots(const Tracer& tracer, const LightTree& lights, float room_size) {
  const auto& nodes = lights.nodes;
  std::vector<Index> lamps;
  for (std::vector<Index> open(nodes.empty() ? 0 : 1, 0); !open.empty() && lamps.size() < most_lamps;) {
    const Index node = open.back();
    open.pop_back();
    if (nodes[node].is_leaf() || nodes[node].radius < lamp_size * room_size) {
      lamps.push_back(node);
    } else {
      open.insert(open.end(), {node + 1, nodes[node].second});
    }
  }
  auto hot_spots = parallel_collect<HotSpot>(lamps.size(), 4, [&](std::size_t k, auto& spots) {
    Random random(k, 15);
    std::vector<Landing> landings;
    float sent = 0;
    for (Index photon = 0; photon < photons_from_a_lamp; ++photon) {
      const auto [ray, power] = emit(lights, lamps[k], even_point(photon, 0), random);
      sent += power;
      if (const Hit hit = tracer.intersect(ray))
        landings.push_back({tracer.position_of(hit),
                            power * max_component(tracer.scene.material_of(polygon_at(tracer, hit)).reflectance)});
    }
    find_spots(landings, sent, nodes[lamps[k]].power(), room_size, spots);
  });
  // A spot that is faint beside the light of the whole room would only take rays from the rest.
  std::erase_if(hot_spots, [&](const HotSpot& spot) {
    float in_the_room = 0;
    for (const Index lamp : lamps)
      in_the_room +=
          nodes[lamp].power() / square(1 + length_squared(nodes[lamp].centre - spot.centre) / square(2 * room_size));
    const float share = spot.power / in_the_room;
    return share < least_share || share * square(room_size / spot.radius) < least_concentration;
  });
  std::ranges::stable_sort(hot_spots, std::greater(), &HotSpot::power);
  hot_spots.resize(std::min(hot_spots.size(), most_spots));
  return hot_spots;
}

}  // namespace lambent
