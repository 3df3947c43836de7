#include "light/rows.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// Walks go on with this probability whatever the reflectance: iterating on the rows supplies the later bounces.
constexpr float survival = 0.75F;
constexpr float steps_per_walk = 1 / (1 - survival);
constexpr std::size_t walks_at_once = 16384;
// A walk goes on in any case through a cell with fewer rays than this, for at most so many steps.
constexpr Index fewest_rays = 2;
constexpr int longest_walk = 64;

std::pair<Hit, float> first_step(const Sources& sources, const Hit& start, Random& random) {
  const Receiver receiver = receiver_at(sources.tracer, start);
  const float pick = random.next();
  const auto [ray, weight] = Guide(sources.hot_spots, receiver).bounce(pick, random.next2());
  return {sources.tracer.intersect(ray), weight};
}

struct Walk {
  Hit hit;
  Index cell = no_index;
  Index turn = 0;  // Which of its cell's rays this is, so that they can be stratified.
  Rgb reflectance;
  float weight = 1;

  // What the latest step found, from the place before.
  Index from = no_index;
  Rgb direct, sky, passed, from_reflectance;
  float from_weight = 1;

  void arrive(const Tracer& tracer, const Cells& cells, const Hit& at, float ray_weight) {
    hit = at;
    weight = std::max(ray_weight, 1e-6F);
    if (!hit) return;
    const Vec3 position = tracer.position_of(hit);
    cell = cells.find(hit, position);
    reflectance = reflectance_at(tracer.scene, polygon_at(tracer, hit), position);
  }

  void step(const Sources& sources, const Cells& cells) {
    const Tracer& tracer = sources.tracer;
    const Receiver receiver = receiver_at(tracer, hit);
    from = cell;
    from_reflectance = reflectance;
    from_weight = weight;
    direct = sources.estimate(receiver, even_number(turn, hash_of(cell, 1)), even_point(turn, hash_of(cell, 2)));
    const auto [ray, ray_weight] =
        Guide(sources.hot_spots, receiver).bounce(Random(turn, cell).next(), even_point(turn, hash_of(cell, 3)));
    arrive(tracer, cells, tracer.intersect(ray), ray_weight);
    passed = from_weight * ray_weight * tracer.transmittance(ray, hit.distance);
    sky = hit ? Rgb(0) : pi * passed * tracer.scene.sky.gathered_radiance(ray.direction);
  }
};

struct LooseLink {
  Index from;
  Link link;
};

void record(const Walk& walk, RowSums& sums, std::vector<LooseLink>& links) {
  sums.weight += walk.from_weight;
  sums.form_factor += walk.from_weight * walk.weight;
  sums.direct += walk.from_weight * walk.direct;
  sums.reflectance += walk.from_weight * walk.from_reflectance;
  sums.sky += walk.sky;
  sums.sky_squares += square(sum(walk.sky));
  sums.escapes += Index(!walk.hit);
  sums.escaped += walk.hit ? 0 : max_component(walk.passed);
  if (walk.hit) links.push_back({walk.from, {walk.cell, Link::pack(walk.reflectance * walk.passed)}});
}

void sort_into_rows(std::vector<std::vector<LooseLink>>& batches, Rows& rows) {
  rows.starts.assign(rows.sums.size() + 2, 0);
  for (std::size_t cell = 0; cell < rows.sums.size(); ++cell)
    rows.starts[cell + 2] = rows.starts[cell + 1] + rows.sums[cell].rays - rows.sums[cell].escapes;
  rows.links.resize(rows.starts.back());
  for (auto& batch : batches) {
    for (auto [from, link] : batch) {
      // A walk that was cut off in an unsampled cell takes that to be as bright as the last.
      if (rows.sums[link.to].rays == 0) link.to = from;
      rows.links[rows.starts[from + 1]++] = link;
    }
    batch = std::vector<LooseLink>();
  }
}

}  // namespace

std::vector<Cells::Visit> survey_walks(const Sources& sources, std::span<const Index> clusters, const WalkStart& start,
                                       std::size_t count) {
  const auto walks = std::size_t(float(count) / steps_per_walk);
  return parallel_collect<Cells::Visit>(walks, 256, [&](std::size_t k, auto& visits) {
    Random random(k, 11);
    for (Hit hit = start(k, walks); (hit = first_step(sources, hit, random).first);) {
      visits.push_back({sources.tracer.position_of(hit), clusters[2 * hit.triangle + hit.side]});
      if (random.next() > survival) break;
    }
  });
}

float first_bounce_variation(const Sources& sources, const WalkStart& start) {
  constexpr std::size_t count = 16384;
  const auto found = parallel_collect<float>(count, 256, [&](std::size_t k, auto& values) {
    Random random(k, 16);
    const auto [hit, weight] = first_step(sources, start(k, count), random);
    const float pick = random.next();
    // The sky counts as if it were in every direction that misses.
    const Rgb light = hit ? sources.estimate(receiver_at(sources.tracer, hit), pick, random.next2())
                          : pi * sources.tracer.scene.sky.gathered_radiance({0, 1, 0});
    values.push_back(weight * sum(light));
  });
  double total = 0;
  double squares = 0;
  for (const double value : found) {
    total += value;
    squares += value * value;
  }
  return total > 0 ? float(count * squares / (total * total) - 1) : 0;
}

Rows sample_rows(const Sources& sources, const Cells& cells, const WalkStart& start, std::size_t count,
                 const std::function<bool(float)>& keep_going) {
  Rows rows{std::vector<RowSums>(cells.count())};
  const auto walk_count = std::size_t(float(count) / steps_per_walk);
  std::vector<std::vector<LooseLink>> batches;
  std::vector<Walk> walks;
  std::vector<Index> going;
  Random roulette(0, 12);
  for (std::size_t first = 0; first < walk_count; first += walks_at_once) {
    if (!keep_going(float(first) / float(walk_count)) && first > 0) break;
    walks.assign(std::min(walks_at_once, walk_count - first), {});
    parallel_for(walks.size(), 128, [&](std::size_t k) {
      Random random(first + k, 13);
      // A stride that shares no factor with any count spreads each batch over all that is seen.
      const Hit from = start((first + k) * 2654435761U % walk_count, walk_count);
      const auto [hit, weight] = first_step(sources, from, random);
      walks[k].arrive(sources.tracer, cells, hit, weight);
    });
    auto& links = batches.emplace_back();
    links.reserve(std::size_t(float(walks.size()) * steps_per_walk * 1.1F));
    going.resize(walks.size());
    for (Index k = 0; k < going.size(); ++k) going[k] = k;
    for (int steps = 0; !going.empty(); ++steps) {
      std::erase_if(going, [&](Index k) {
        Walk& walk = walks[k];
        if (steps > 0) record(walk, rows.sums[walk.from], links);
        if (!walk.hit || steps == longest_walk) return true;
        Index& rays = rows.sums[walk.cell].rays;
        if (steps > 0 && roulette.next() > survival && rays >= fewest_rays) return true;
        walk.turn = rays++;
        return false;
      });
      parallel_for(going.size(), 64, [&](std::size_t k) { walks[going[k]].step(sources, cells); });
    }
  }
  sort_into_rows(batches, rows);
  return rows;
}

}  // namespace lambent
