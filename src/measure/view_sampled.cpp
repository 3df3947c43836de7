#include <utility>

#include "core/parallel.h"
#include "measure/progress.h"
#include "measure/view_methods.h"
#include "measure/volley.h"
#include "mesh/triangulate.h"

namespace lambent {
namespace {

constexpr double margin_noises = 3.5;
// The first round's rays, over the accuracy to the power of 1.5.
constexpr double first_rays = 0.7, fewest_rays = 1024;
// Variance falls as about this power of a round's rays.
constexpr double convergence = 1.3;
// A round aims this much lower than it must, since a near miss costs another.
constexpr double aim = 0.94;
constexpr std::size_t rows_between_reports = 32;

/// Estimates of one object's factors.
struct Row {
  std::vector<double> factors, variances;

  explicit Row(std::size_t columns) : factors(columns), variances(columns) {}
};

/// One round of a row's rays. The differences between a volley's two copies, sector by sector, measure the noise.
class Round {
 public:
  Round(const Tracer& tracer, std::span<const Index> columns_of_faces, std::size_t columns)
      : row(columns), tracer_(tracer), columns_of_faces_(columns_of_faces), counts_(columns) {}

  /// Adds `share` to the row, divided among the objects that about this many rays from the sender meet.
  void send(const Sender& sender, double rays, double share, Random& random) {
    const Volley volley(sender, rays, random);
    const double weight = share / double(volley.rays());
    for (Index sector = 0; sector < volley.sectors(); ++sector) {
      volley.aim_sector(sector, [&](const Packet<Ray>& packet) { count(packet); });
      for (const Index column : met_) {
        const auto [first, second] = std::exchange(counts_[column], {});
        row.factors[column] += weight * double(first + second);
        row.variances[column] += std::pow(weight * double(first - second), 2);
      }
      met_.clear();
    }
  }

  Row row;

 private:
  void count(const Packet<Ray>& rays) {
    Packet<Hit> hits;
    tracer_.intersect(rays, hits, Coherence::bundled);
    for (Index k = 0; k < packet_size; ++k) {
      const Hit& hit = hits[k];
      const Index column = hit ? columns_of_faces_[2 * hit.triangle + hit.side] : Index(counts_.size() - 1);
      if (counts_[column][0] + counts_[column][1] == 0) met_.push_back(column);
      ++counts_[column][k / Volley::run];
    }
  }

  using Pair = std::array<std::int64_t, 2>;

  const Tracer& tracer_;
  std::span<const Index> columns_of_faces_;
  std::vector<Pair> counts_;
  std::vector<Index> met_;  // The columns whose counts are not 0.
};

/// Fills in one row, and returns how many rays it asked for.
double sample_row(const Tracer& tracer, std::span<const Index> columns_of_faces, std::span<const Sender> senders,
                  Index from, ViewFactors& result) {
  const std::size_t columns = result.areas.size() + 1;
  const double allowed = std::pow(result.accuracy / margin_noises, 2);
  Random random(from, 94);
  Row sums(columns);
  double all_rays = 0, weights = 0;
  for (double rays = std::max(first_rays / std::pow(result.accuracy, 1.5), fewest_rays);;) {
    Round round(tracer, columns_of_faces, columns);
    for (const Sender& sender : senders) {
      const double share = sender.shape.area / result.areas[from];
      round.send(sender, rays * share, share, random);
    }
    const double weight = std::pow(rays, convergence);
    for (std::size_t to = 0; to < columns; ++to) {
      sums.factors[to] += weight * round.row.factors[to];
      sums.variances[to] += weight * weight * round.row.variances[to];
    }
    all_rays += rays;
    weights += weight;
    const double worst = std::ranges::max(sums.variances) / (weights * weights);
    if (worst <= allowed) break;
    rays = std::pow(weights * (worst / (aim * allowed) - 1), 1 / convergence);
  }
  for (std::size_t to = 0; to < columns; ++to) result.at(from, to) = sums.factors[to] / weights;
  return all_rays;
}

}  // namespace

void sample_view_factors(const Scene& scene, const Mesh& mesh, const ViewFactorSettings& settings,
                         ViewFactors& result) {
  const Surface surface = triangulate(mesh).surface;
  const Scene all_opaque;
  const Tracer tracer(all_opaque, surface, BuildEffort::thorough);
  const std::size_t count = result.areas.size();
  std::vector<std::vector<Sender>> senders(count);
  for_each_front(scene, mesh, [&](const Element& element, int side, Index object) {
    const Outline outline = mesh.outline(element);
    if (outline.area() > 0)
      senders[object].push_back(make_sender(outline, scene.polygons[element.polygons[side]].normal));
  });
  std::vector<Index> columns_of_faces;
  for (const Triangle& triangle : surface.triangles) {
    for (const int side : {front, back}) {
      const Index polygon = triangle.polygons[side];
      const bool is_front = shows_front(triangle, side) && !is_added_back(scene, polygon);
      columns_of_faces.push_back(is_front ? scene.polygons[polygon].object : Index(count));
    }
  }
  std::vector<double> densities(count);
  for (std::size_t done = 0; done < count; done += rows_between_reports) {
    report_progress(settings.progress, {"sampling", double(done) / double(count)});
    parallel_for(std::min(rows_between_reports, count - done), 1, [&](std::size_t k) {
      k += done;
      if (!senders[k].empty())
        densities[k] = sample_row(tracer, columns_of_faces, senders[k], Index(k), result) / result.areas[k];
    });
  }
  balance_view_factors(densities, result);
}

}  // namespace lambent
