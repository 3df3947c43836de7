#include "light/gather.h"

#include "light/spiral.h"

namespace lambent {
namespace {

constexpr int tile = sectors_across, sector_count = tile * tile;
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
float curvature_of(const std::array<Sector, sector_count>& sectors) {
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

Gathered gather(const Radiosity& radiosity, const Receiver& receiver, float ray_count, float nearest, Crevices crevices,
                std::uint64_t seed) {
  const Tracer& tracer = radiosity.sources.tracer;
  const Guide guide(radiosity.sources.hot_spots, receiver);
  const std::span<const Spoke> spokes = spiral(ray_count);
  const std::size_t plain = spokes.size();
  const std::size_t aimed =
      guide.sees_spots() && crevices != Crevices::ignored ? std::size_t(float(plain) * Guide::usual_rate) : 0;
  const float share = 1 / float(plain);
  Random random(seed, 21);
  const Frame frame = Frame(receiver.normal).turned(2 * pi * random.next());
  const float rank_shift = random.next();
  const auto direction = [&](std::size_t k) {
    if (k >= plain) return guide.aim((float(k - plain) + random.next()) / float(aimed), even_point(Index(k), seed));
    const float radius_squared = (spokes[k].rank + rank_shift) * share;
    return frame.along(std::sqrt(radius_squared) * spokes[k].heading) +
           std::sqrt(std::max(1 - radius_squared, 1e-6F)) * frame.normal;
  };

  Gathered result{.rays = float(plain)};
  Vec3 facings(0);  // The symmetric matrix xx, xy, yy of the normals met, weighted by closeness.
  std::array<Sector, sector_count> sectors;
  Batch<Ray> rays;
  Batch<Hit> hits;
  Batch<Rgb> arriving;
  for (std::size_t first = 0; first < plain + aimed; first += batch_size) {
    const std::size_t count = std::min(batch_size, plain + aimed - first);
    for (std::size_t k = 0; k < count; ++k) rays[k] = {receiver.origin, direction(first + k)};
    tracer.intersect(std::span(rays).first(count), hits, Coherence::scattered);
    radiosity.arriving(std::span(rays).first(count), hits, arriving, crevices, random);
    for (std::size_t k = 0; k < count; ++k) {
      const Rgb brought = share * guide.weight(rays[k].direction, float(aimed) * share) * arriving[k];
      const float cosine = dot(rays[k].direction, frame.normal);
      const Vec3 tangent = (rays[k].direction - cosine * frame.normal) / std::max(cosine, lowest_cosine);
      result.irradiance += brought;
      for (int axis = 0; axis < 3; ++axis) result.turning[axis] += tangent[axis] * brought;
      if (first + k >= plain) continue;

      const float closeness = share / square(std::max(hits[k].distance, nearest));
      result.closeness += closeness;
      if (hits[k]) {
        const Vec2 facing = frame.flatten(tracer.scene.polygons[polygon_at(tracer, hits[k])].normal);
        facings += closeness * Vec3(square(facing.x), facing.x * facing.y, square(facing.y));
      }
      if (cosine > steep_cosine) result.headroom = std::min(result.headroom, hits[k].distance * cosine);
      Sector& sector = sectors[Index((first + k) * sector_count) / Index(plain)];
      sector.brightness += sector_count * sum(brought);
      sector.closeness += sector_count * closeness;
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
