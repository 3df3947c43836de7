#include "light/gather.h"

namespace lambent {
namespace {

constexpr int tile = 4;
// A ray lower than this counts as this high when the normal turns, or its tangent would swamp the sum.
constexpr float lowest_cosine = 0.12F;
constexpr float steep_cosine = 0.7F;

// However parallel the surfaces nearby are, they are taken to face every way by this much, which bounds the stretch.
constexpr float least_facing = 0.003F;

/// A sixteenth of the hemisphere. Single rays are too noisy to find edges by.
struct Sector {
  float brightness = 0;
  float closeness = 0;
};

/// Each step in brightness between neighbouring sectors is an edge, which sweeps across the hemisphere as fast as the
/// nearer surface does (Ward and Heckbert, "Irradiance Gradients", 1992).
float curvature_of(const std::array<Sector, packet_size>& sectors) {
  const auto edge = [&](int a, int b) {
    return std::abs(sectors[a].brightness - sectors[b].brightness) *
           std::max(sectors[a].closeness, sectors[b].closeness);
  };
  float total = 0;
  for (int row = 0; row < tile; ++row)
    for (int column = 1; column < tile; ++column)
      total +=
          edge(row * tile + column, row * tile + column - 1) + edge(column * tile + row, (column - 1) * tile + row);
  return total / tile;
}

}  // namespace

Gathered gather(const Radiosity& radiosity, const Receiver& receiver, int side, float nearest, std::uint64_t seed) {
  const Frame frame(receiver.normal);
  const Guide guide(radiosity.sources.hot_spots, receiver);
  const int aimed =
      guide.sees_spots() ? packet_size * int(std::ceil(float(side * side) * Guide::usual_rate / packet_size)) : 0;
  const float share = 1 / float(side * side);
  Random random(seed, 21);
  Gathered result;
  const Tracer& tracer = radiosity.sources.tracer;
  Vec3 facings(0);  // The symmetric matrix xx, xy, yy of the normals met, weighted by closeness.
  std::array<Sector, packet_size> sectors;
  std::array<Ray, packet_size> rays;
  std::array<Hit, packet_size> hits;
  // Adds what ray k brings, and returns it as one of the grid's rays would count it.
  const auto receive = [&](int k) {
    const float weight = guide.weight(rays[k].direction, float(aimed) * share);
    const Rgb brought = weight > 0 ? weight * radiosity.arriving(rays[k], hits[k], random) : Rgb(0);
    const float cosine = dot(rays[k].direction, frame.normal);
    const Vec3 tangent = (rays[k].direction - cosine * frame.normal) / std::max(cosine, lowest_cosine);
    result.irradiance += share * brought;
    for (int axis = 0; axis < 3; ++axis) result.turning[axis] += share * tangent[axis] * brought;
    return brought;
  };
  for (int first = 0; first < aimed; first += packet_size) {
    for (int k = 0; k < packet_size; ++k)
      rays[k] = {receiver.origin,
                 guide.aim((float(first + k) + random.next()) / float(aimed), even_point(first + k, seed))};
    tracer.intersect(rays, hits, Coherence::scattered);
    for (int k = 0; k < packet_size; ++k) receive(k);
  }
  for (int first = 0; first < side * side / tile; first += tile) {
    const auto stratum = [&](int k) { return glm::ivec2(first % side + k % tile, first / side * tile + k / tile); };
    for (int k = 0; k < packet_size; ++k)
      rays[k] = {receiver.origin, frame.cosine_direction((Vec2(stratum(k)) + random.next2()) / float(side))};
    tracer.intersect(rays, hits, Coherence::scattered);
    for (int k = 0; k < packet_size; ++k) {
      const Rgb brought = receive(k);
      const float cosine = dot(rays[k].direction, frame.normal);
      const float closeness = 1 / square(std::max(hits[k].distance, nearest));
      result.closeness += share * closeness;
      if (hits[k]) {
        const Vec2 facing = frame.flatten(tracer.scene.polygons[polygon_at(tracer, hits[k])].normal);
        facings += share * closeness * Vec3(square(facing.x), facing.x * facing.y, square(facing.y));
      }

      if (cosine > steep_cosine) result.headroom = std::min(result.headroom, hits[k].distance * cosine);
      Sector& sector = sectors[stratum(k).y * tile / side * tile + stratum(k).x * tile / side];
      sector.brightness += packet_size * share * sum(brought);
      sector.closeness += packet_size * share * closeness;
    }
  }
  result.curvature = curvature_of(sectors);
  const float mean = 0.5F * (facings.x + facings.z) + least_facing * result.closeness;
  const float half_gap = std::hypot(0.5F * (facings.x - facings.z), facings.y);
  if (half_gap > 0) {
    const float across = 0.5F * std::atan2(2 * facings.y, facings.x - facings.z);
    result.grain = frame.along({-std::sin(across), std::cos(across)});
    result.stretch = std::pow((mean + half_gap) / (mean - half_gap), 0.25F);
  }
  return result;
}

float feel_closeness(const Tracer& tracer, const Receiver& receiver, float nearest, float reach, std::uint64_t seed) {
  const Frame frame(receiver.normal);
  std::array<Ray, packet_size> rays;
  std::array<Hit, packet_size> hits;
  for (Index k = 0; k < packet_size; ++k)
    rays[k] = {receiver.origin, frame.cosine_direction(even_point(k, seed)), reach};
  tracer.intersect(rays, hits, Coherence::scattered);
  float total = 0;
  for (const Hit& hit : hits) total += 1 / square(std::max(hit.distance, nearest));
  return total / packet_size;
}

}  // namespace lambent
