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

Hit first_step(const Tracer& tracer, const Hit& start, Random& random) {
  return tracer.intersect(bounce(receiver_at(tracer, start), random.next2()));
}

struct Walk {
  Hit hit;
  Index cell = no_index;
  Index turn = 0;  // Which of its cell's rays this is, so that they can be stratified.
  Rgb reflectance;

  // What the latest step found, from the place before.
  Index from = no_index;
  Rgb direct, sky, passed, from_reflectance;

  void arrive(const Tracer& tracer, const Cells& cells, const Hit& at) {
    hit = at;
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
    direct = sources.estimate(receiver, even_number(turn, hash_of(cell, 1)), even_point(turn, hash_of(cell, 2)));
    const Ray ray = bounce(receiver, even_point(turn, hash_of(cell, 3)));
    arrive(tracer, cells, tracer.intersect(ray));
    passed = tracer.transmittance(ray, hit.distance);
    sky = hit ? Rgb(0) : pi * passed * tracer.scene.sky.gathered_radiance(ray.direction);
  }
};

struct LooseLink {
  Index from;
  Link link;
};

void record(const Walk& walk, RowSums& sums, std::vector<LooseLink>& links) {
  sums.direct += walk.direct;
  sums.reflectance += walk.from_reflectance;
  sums.sky += walk.sky;
  sums.sky_squares += square(sum(walk.sky));
  sums.escapes += Index(!walk.hit);
  if (walk.hit) links.push_back({walk.from, {walk.cell, min(walk.reflectance * walk.passed, 1.F) * 65535.F + 0.5F}});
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

std::vector<Cells::Visit> survey_walks(const Tracer& tracer, std::span<const Index> clusters, const WalkStart& start,
                                       std::size_t count) {
  const auto walks = std::size_t(float(count) / steps_per_walk);
  return parallel_collect<Cells::Visit>(walks, 256, [&](std::size_t k, auto& visits) {
    Random random(k, 11);
    for (Hit hit = start(k, walks); (hit = first_step(tracer, hit, random));) {
      visits.push_back({tracer.position_of(hit), clusters[2 * hit.triangle + hit.side]});
      if (random.next() > survival) break;
    }
  });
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
      walks[k].arrive(sources.tracer, cells, first_step(sources.tracer, from, random));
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
