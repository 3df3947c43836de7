#include "light/rows.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A walk goes on in step with the reflectance, so that each cell is sampled where its light matters. It goes a little
// farther, for light that only later bounces bring, and never far: iterating on the rows supplies the rest.
constexpr float survival_per_reflectance = 1.15F, best_survival = 0.85F;
constexpr float steps_per_walk = 3;
constexpr std::size_t walks_at_once = 16384;
// A walk goes on in any case through a cell with fewer stays than this, for at most so many steps.
constexpr Index fewest_stays = 2;
constexpr int longest_walk = 64;

float survival_from(Rgb reflectance) {
  return std::min(survival_per_reflectance * max_component(reflectance), best_survival);
}

Guide::Bounce leave(const Sources& sources, const Hit& from, Random& random) {
  return Guide(sources.hot_spots, receiver_at(sources.tracer, from)).bounce(random);
}

/// One ray of a row, and what it found.
struct Step {
  Hit hit;
  Index cell = no_index;
  Rgb reflectance{0};
  Rgb passed{0};  // Its weight, through any glass.
  Rgb sky{0};
  float weight = 0;

  Step() = default;
  Step(const Tracer& tracer, const Cells& cells, const Ray& ray, float ray_weight)
      : hit(tracer.intersect(ray)),
        passed(ray_weight * tracer.transmittance(ray, hit.distance)),
        weight(std::max(ray_weight, 1e-6F)) {
    if (!hit) {
      sky = pi * passed * tracer.scene.sky.gathered_radiance(ray.direction);
      return;
    }
    cell = cells.find(hit, ray.at(hit.distance));
    reflectance = reflectance_at(tracer.scene, polygon_at(tracer, hit), ray.at(hit.distance));
  }
};

/// A walk's stay in one cell. It adds a plain ray to the cell's row and, where there are hot spots, an aimed one too:
/// leaving the kind to chance would bias a short row.
struct Stay {
  Step arrival;
  Index turn = 0;  // Which of its cell's stays this is, so that they can be stratified.
  Rgb direct{0};
  std::array<Step, 2> steps;

  void look(const Sources& sources, const Cells& cells) {
    const Receiver receiver = receiver_at(sources.tracer, arrival.hit);
    const auto number = [&](int stream) { return even_number(turn, hash_of(arrival.cell, stream)); };
    const auto point = [&](int stream) { return even_point(turn, hash_of(arrival.cell, stream)); };
    direct = sources.estimate(receiver, number(1), point(2));
    const Guide guide(sources.hot_spots, receiver);
    Ray plain = bounce(receiver, point(3));
    steps[1] = {};
    if (guide.sees_spots()) {
      const Ray aimed{receiver.origin, guide.aim(number(4), point(5))};
      steps[1] = {sources.tracer, cells, aimed, guide.weight(aimed.direction, 1)};
      // The plain ray is drawn from what aimed ones leave, so that the two weigh exactly 1.
      for (Random random(turn, arrival.cell); random.next() >= guide.weight(plain.direction, 1);)
        plain = bounce(receiver, random.next2());
    }
    steps[0] = {sources.tracer, cells, plain, 1 - steps[1].weight};
  }

  /// Goes on along one of its rays.
  void move_on(Random& random) {
    const bool has_aimed = steps[1].weight > 0;
    arrival = steps[int(has_aimed && random.next() < 0.5F)];
    arrival.weight *= has_aimed ? 2 : 1;
  }
};

struct LooseLink {
  Index from;
  Link link;
};

void record(const Stay& stay, RowSums& sums, std::vector<LooseLink>& links) {
  const float weight = stay.arrival.weight;
  sums.weight += weight;
  sums.direct += weight * stay.direct;
  sums.reflectance += weight * stay.arrival.reflectance;
  for (const Step& step : stay.steps) {
    sums.sky += weight * step.sky;
    sums.sky_squares += square(weight * sum(step.sky));
    sums.escaped += step.hit ? 0 : weight * max_component(step.passed);
    sums.rays += Index(step.weight > 0);
    sums.links += Index(bool(step.hit));
    if (step.hit)
      links.push_back({stay.arrival.cell, {step.cell, Link::pack(weight * step.reflectance * step.passed)}});
  }
}

void sort_into_rows(std::vector<std::vector<LooseLink>>& batches, Rows& rows) {
  rows.starts.assign(rows.sums.size() + 2, 0);
  for (std::size_t cell = 0; cell < rows.sums.size(); ++cell)
    rows.starts[cell + 2] = rows.starts[cell + 1] + rows.sums[cell].links;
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
  const Tracer& tracer = sources.tracer;
  const auto walks = std::size_t(float(count) / steps_per_walk);
  return parallel_collect<Cells::Visit>(walks, 256, [&](std::size_t k, auto& visits) {
    Random random(k, 11);
    for (Hit hit = start(k, walks); (hit = tracer.intersect(leave(sources, hit, random).ray));) {
      const Vec3 position = tracer.position_of(hit);
      visits.push_back({position, clusters[2 * hit.triangle + hit.side]});
      if (random.next() >= survival_from(reflectance_at(tracer.scene, polygon_at(tracer, hit), position))) break;
    }
  });
}

Rows sample_rows(const Sources& sources, const Cells& cells, const WalkStart& start, std::size_t count,
                 const std::function<bool(float)>& keep_going) {
  Rows rows{std::vector<RowSums>(cells.count())};
  const auto walk_count = std::size_t(float(count) / steps_per_walk);
  std::vector<std::vector<LooseLink>> batches;
  std::vector<Stay> walks;
  std::vector<Index> going;
  Random roulette(0, 12);
  // Among bright walls the walks are long, and fewer are made.
  for (std::size_t first = 0, link_count = 0; first < walk_count && link_count < 2 * count; first += walks_at_once) {
    if (!keep_going(float(first) / float(walk_count)) && first > 0) break;
    walks.assign(std::min(walks_at_once, walk_count - first), {});
    parallel_for(walks.size(), 128, [&](std::size_t k) {
      Random random(first + k, 13);
      // A stride that shares no factor with any count spreads each batch over all that is seen.
      const Hit from = start((first + k) * 2654435761U % walk_count, walk_count);
      const auto [ray, weight] = leave(sources, from, random);
      walks[k].arrival = Step(sources.tracer, cells, ray, weight);
    });
    auto& links = batches.emplace_back();
    going.resize(walks.size());
    for (Index k = 0; k < going.size(); ++k) going[k] = k;
    for (int steps = 0; !going.empty(); ++steps) {
      std::erase_if(going, [&](Index k) {
        Stay& stay = walks[k];
        float survival = 1;
        if (steps > 0) {
          record(stay, rows.sums[stay.arrival.cell], links);
          survival = survival_from(stay.arrival.reflectance);
          stay.move_on(roulette);
        }
        if (!stay.arrival.hit || steps == longest_walk) return true;
        Index& stays = rows.sums[stay.arrival.cell].stays;
        if (roulette.next() >= survival && (stays >= fewest_stays || survival == 0)) return true;
        stay.turn = stays++;
        return false;
      });
      parallel_for(going.size(), 64, [&](std::size_t k) { walks[going[k]].look(sources, cells); });
    }
    link_count += links.size();
  }
  sort_into_rows(batches, rows);
  return rows;
}

}  // namespace lambent
