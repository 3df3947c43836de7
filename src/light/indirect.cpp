#include "light/indirect.h"

#include "core/buckets.h"
#include "core/parallel.h"
#include "core/tune.h"

namespace lambent {
namespace {

// A row is used out to this many times its spacing, so that a receiver averages about a dozen.
const float reach_in_spacings = tune("reach", 2.3F);
// Normals 25 degrees apart count as one spacing apart.
const float normal_weight = 1 / (1 - tune("ncos", 0.906F));
// Height above the surface counts this much more than distance along it, squared.
constexpr float height_weight = 8;
// The bounds on spacing, in pixels.
const float closest_pixels = tune("closest", 4);
const float farthest_pixels = tune("farthest", 90);
// Direct light hides errors in indirect light, but may be shadowed nearby: it counts for at most this many times as much.
constexpr float direct_credit = 1.5F;
// The spread of rays about their mean, where the cell cannot tell.
constexpr float usual_spread = 0.9F;
// Steadies the fitted slope where the rows are few or in a line.
const float slope_damping = tune("damp", 0.06F);
// A receiver whose rows weigh less than this is at the very rim of their reach.
constexpr float least_weight = 0.12F;
constexpr std::size_t most_neighbours = 96;

/// The distance in spacings, squared.
float separation(Vec3 origin, float spacing, Vec3 normal, const Receiver& receiver) {
  const Vec3 offset = receiver.origin - origin;
  const float height = 0.5F * dot(offset, normal + receiver.normal);
  return (length_squared(offset) + height_weight * square(height)) / square(spacing) + normal_weight * (1 - dot(normal, receiver.normal));
}

/// From the receiver to the row, high enough to clear the bulge of a curved surface between them.
Ray line_of_sight(Vec3 origin, Vec3 normal, const Receiver& receiver) {
  const float rise = distance(origin, receiver.origin) * (0.3F * distance(normal, receiver.normal) + 0.004F);
  const Vec3 from = receiver.origin + rise * receiver.normal;
  return {from, origin + rise * normal - from, 1};
}

bool is_clear(Vec3 origin, float clearance, const Receiver& receiver) {
  return length_squared(receiver.origin - origin) < square(0.8F * clearance);
}

/// Weighted least squares for a plane through values about the origin.
class PlaneFit {
 public:
  void add(Vec2 place, Rgb value, float weight, float spacing) {
    weight_ += weight;
    place_ += weight * place;
    moments_ += weight * Vec3(square(place.x) + slope_damping * square(spacing), place.x * place.y, square(place.y) + slope_damping * square(spacing));
    value_ += weight * value;
    value_x_ += weight * place.x * value;
    value_y_ += weight * place.y * value;
  }

  Rgb at_origin() const {
    const Vec2 centre = place_ / weight_;
    const Vec3d spread = moments_ / weight_ - Vec3(square(centre.x), centre.x * centre.y, square(centre.y));
    const Vec2 pull = glm::dvec2(spread.z * centre.x - spread.y * centre.y, spread.x * centre.y - spread.y * centre.x) /
                      (spread.x * spread.z - spread.y * spread.y);
    const Rgb mean = value_ / weight_;
    const Rgb fitted = mean - pull.x * (value_x_ / weight_ - centre.x * mean) - pull.y * (value_y_ / weight_ - centre.y * mean);
    return clamp(fitted, 0.5F * mean, 1.6F * mean);
  }

 private:
  float weight_ = 0;
  Vec2 place_{0};
  Vec3 moments_{0};
  Rgb value_{0}, value_x_{0}, value_y_{0};
};

}  // namespace

template <class Visit>
void IndirectLight::for_each_near(const Receiver& receiver, const Visit& visit) const {
  bool going = true;
  for (auto layer = layers_.begin(); going && layer != layers_.end(); ++layer) {
    layer->tree.search([&](const Box& box) { return box.contains(receiver.origin); },
                       [&](Index k) {
                         const Place& place = layer->places[k];
                         const float apart = separation(place.origin, place.spacing, place.normal, receiver);
                         return going = apart >= square(reach_in_spacings) || visit(layer->rows[k], apart);
                       });
  }
}

IndirectLight::Row IndirectLight::gather_row(const Site& site, float coarseness, std::uint64_t seed) const {
  const auto outlook = radiosity_.outlook(site.cluster, site.receiver.origin);
  const auto visible_light = [&](float gathered) {
    return gathered + std::min(outlook ? outlook->direct : 0, direct_credit * gathered) + site.floor;
  };
  const float spread = outlook ? outlook->spread / visible_light(outlook->gathered) : usual_spread;
  // Stratified noise falls about as the side of the grid to the power 4/3.
  const float wanted = accuracy_.rays ? std::sqrt(float(*accuracy_.rays)) : std::pow(spread / (accuracy_.noise * coarseness), 0.75F);
  const float fewest = accuracy_.rays || coarseness > 2 ? 1 : 2;
  const int side = 4 * int(std::clamp(std::round(wanted / 4), fewest, 32.F));

  const float closest = closest_pixels * site.pixel * accuracy_.spacing;
  const Gathered gathered = gather(radiosity_, site.receiver, side, closest, seed);
  // The spacing that gives the least error over all pixels for a given number of rows.
  const float bend = gathered.curvature / visible_light(sum(gathered.irradiance));
  const float ideal = tune("spacing", 2.5F) * accuracy_.spacing * std::sqrt(site.pixel / std::sqrt(bend + 1e-30F));
  const float spacing = std::clamp(ideal, closest, farthest_pixels * site.pixel * accuracy_.spacing);
  return {{site.receiver.origin, spacing, site.receiver.normal, gathered.clearance}, site.pixel, gathered.irradiance, gathered.turning};
}

Rgb IndirectLight::gather_alone(const Site& site, std::uint64_t seed) const { return gather_row(site, 3, seed).irradiance; }

bool IndirectLight::is_covered(const Site& site, float reach) const {
  bool covered = false;
  for_each_near(site.receiver, [&](const Row& row, float apart) {
    // A row that was made for a more distant view covers less for this one.
    if (apart * std::max(row.pixel / site.pixel, 1.F) > square(reach)) return true;
    const Place& place = row.place;
    covered = is_clear(place.origin, place.clearance, site.receiver) ||
              !radiosity_.sources.tracer.blocked(line_of_sight(place.origin, place.normal, site.receiver));
    return !covered;
  });
  return covered;
}

void IndirectLight::add(std::vector<Row> rows) {
  while (!layers_.empty() && 6 * rows.size() > layers_.back().rows.size()) {
    rows.insert(rows.end(), layers_.back().rows.begin(), layers_.back().rows.end());
    layers_.pop_back();
  }
  if (rows.empty()) return;
  std::vector<Box> boxes;
  boxes.reserve(rows.size());
  for (const Row& row : rows) {
    const Place& place = row.place;
    // Wide along the surface, and as high as a curved surface within reach can bend away.
    const Vec3 half = reach_in_spacings * place.spacing * sqrt(max(1.F - 0.8F * place.normal * place.normal, 0.F));
    boxes.push_back({place.origin - half, place.origin + half});
  }
  Layer& layer = layers_.emplace_back();
  layer.tree = BoxTree(boxes, 6);
  layer.rows.reserve(rows.size());
  for (Index& item : layer.tree.items) {
    layer.rows.push_back(rows[item]);
    layer.places.push_back(rows[item].place);
    item = Index(layer.rows.size() - 1);
  }
}

void IndirectLight::cover(std::size_t count, const std::function<Site(std::size_t)>& site, bool minor, const std::function<bool(float)>& keep_going) {
  // Sites are tried in random rounds of growing size, so that few in one round are close enough to be redundant.
  constexpr float growth = 1.7F;
  constexpr float first_round = 400;
  const auto rounds = Index(1 + std::log(std::max(float(count) / first_round, 1.F)) / std::log(growth));
  const Buckets by_round(rounds, count, [&](Index k) {
    return rounds - 1 - Index(std::min(-std::log(Random(k, 22).next() + 1e-9F) / std::log(growth), float(rounds - 1)));
  });
  const bool is_first = rounds_ == 0;
  for (Index round = 0; round < rounds; ++round) {
    const bool hurried = !keep_going(square(float(round) / float(rounds)));
    const auto sites = by_round[round];
    ++rounds_;
    const auto made = parallel_collect<std::pair<Row, Index>>(sites.size(), 32, [&](std::size_t k, auto& rows) {
      Site place = site(sites[k]);
      if (hurried) place.pixel *= 16;
      if (!is_covered(place, minor || hurried ? 1.4F : 1))
        rows.emplace_back(gather_row(place, hurried ? 6 : (minor ? tune("minor", 1.8F) : 1), hash_of(rounds_, k)), sites[k]);
    });
    std::vector<Row> rows;
    for (const auto& [row, index] : made) {
      rows.push_back(row);
      if (is_first) first_sites.push_back(index);
    }
    add(std::move(rows));
  }
}

std::optional<Rgb> IndirectLight::irradiance(const Receiver& receiver) const {
  std::array<std::pair<const Row*, float>, most_neighbours> near;
  std::size_t count = 0;
  for_each_near(receiver, [&](const Row& row, float apart) {
    near[count++] = {&row, square(1 - apart / square(reach_in_spacings))};
    return count < most_neighbours;
  });
  if (count == 0) return std::nullopt;

  // Rows that were spaced closely know the place better.
  float finest = infinity;
  for (const auto& [row, closeness] : std::span(near.data(), count)) finest = std::min(finest, row->place.spacing);
  const Frame frame(receiver.normal);
  PlaneFit fit;
  float support = 0;
  const auto use = [&](const Row& row, float closeness) {
    const Rgb turned = row.irradiance + row.turning * (receiver.normal - row.place.normal);
    const float relative = finest / row.place.spacing;
    fit.add(frame.flatten(row.place.origin - receiver.origin) / finest, max(turned, 0.3F * row.irradiance), closeness * square(square(relative)), 1 / relative);
    support += closeness;
  };
  std::array<Ray, packet_size> rays;
  std::array<std::size_t, packet_size> doubtful;
  std::size_t ray_count = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const Place& place = near[k].first->place;
    if (is_clear(place.origin, place.clearance, receiver)) {
      use(*near[k].first, near[k].second);
    } else {
      rays[ray_count] = line_of_sight(place.origin, place.normal, receiver);
      doubtful[ray_count++] = k;
    }
    if (ray_count < packet_size && k + 1 < count) continue;
    const std::uint32_t blocked = radiosity_.sources.tracer.blocked({rays.data(), ray_count}, Coherence::scattered);
    for (std::size_t r = 0; r < ray_count; ++r)
      if ((blocked >> r & 1) == 0) use(*near[doubtful[r]].first, near[doubtful[r]].second);
    ray_count = 0;
  }
  return support < least_weight ? std::nullopt : std::optional(fit.at_origin());
}

}  // namespace lambent
