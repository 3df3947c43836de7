#include <utility>

#include "core/parallel.h"
#include "light/emitter.h"
#include "light/receiver.h"
#include "measure/cubature.h"
#include "measure/progress.h"
#include "measure/view_methods.h"
#include "mesh/triangulate.h"

namespace lambent {
namespace {

constexpr double margin_noises = 3.5;
// The first round's rays, over the accuracy to the power of 1.5.
constexpr double first_rays = 0.35, fewest_rays = 1024;
// Variance falls as about this power of a round's rays.
constexpr double convergence = 1.25;
// A round aims this much lower than it must, since a near miss costs another.
constexpr double aim = 0.94;
constexpr std::size_t rows_between_reports = 32;
constexpr int most_balancings = 200;

/// A front side to send rays from.
struct Sender {
  Emitter shape;
  float clearance;
};

Sender make_sender(const Outline& outline, Vec3 normal) {
  const auto& v = outline.corners;
  const float area = outline.area(), first = length(cross(v[1] - v[0], v[2] - v[0])) / 2;
  float warp = 0;
  for (int k = 1; k < outline.count; ++k) warp = std::max(warp, std::abs(dot(v[k] - v[0], normal)));
  const Box box = outline.box();
  return {{v, outline.count, 0, normal, area, outline.count == 3 ? 1 : first / area,
           outline.count == 4 && v[0] + v[2] == v[1] + v[3]},
          warp + clearance_for(std::max(dot(max(-box.low, box.high), abs(normal)), 0.05F * box.magnitude()))};
}

/// Estimates of one object's factors.
struct Row {
  std::vector<double> factors, variances;

  explicit Row(std::size_t columns) : factors(columns), variances(columns) {}
};

/// Samples each cell of direction twice, so that the difference measures the noise.
class Round {
 public:
  Round(const Tracer& tracer, std::span<const Index> columns_of_faces, std::size_t columns)
      : row(columns), tracer_(tracer), columns_of_faces_(columns_of_faces), counts_(columns) {}

  /// Adds `share` to the row, divided among the objects that about this many rays from the sender meet.
  void send(const Sender& sender, double rays, double share, Random& random) {
    const int side = std::max(1, int(std::lround(std::sqrt(rays / (2 * packet_size)))));
    const double weight = share / (2. * packet_size * side * side);
    for (int cell = 0; cell < side * side; ++cell) {
      for (const int k : {0, 1}) trace_cell(sender, Vec2(cell % side, cell / side), 1 / float(side), k, random);
      for (const Index column : met_) {
        const auto [first, second] = std::exchange(counts_[column], {});
        row.factors[column] += weight * (first + second);
        row.variances[column] += std::pow(weight * (first - second), 2);
      }
      met_.clear();
    }
  }

  Row row;

 private:
  void trace_cell(const Sender& sender, Vec2 cell, float size, int which, Random& random) {
    const Frame frame(sender.shape.normal);
    const float along = random.next();
    const std::uint64_t across = random.bits(), turn = random.bits();
    // Apart from the rest, this loop runs on vectors.
    Packet<Vec3> directions;
    for (Index k = 0; k < packet_size; ++k) directions[k] = frame.cosine_direction((cell + even_point(k, turn)) * size);
    Packet<Ray> rays;
    for (Index k = 0; k < packet_size; ++k) {
      const Vec2 place(std::min((float(k) + along) / packet_size, 1 - 1e-7F), even_number(k, across));
      rays[k] = {sender.shape.point_at(place) + sender.clearance * frame.normal, directions[k]};
    }
    Packet<Hit> hits;
    tracer_.intersect(rays, hits, Coherence::bundled);
    for (const Hit& hit : hits) {
      const Index column = hit ? columns_of_faces_[2 * hit.triangle + hit.side] : Index(counts_.size() - 1);
      if (counts_[column][0] + counts_[column][1] == 0) met_.push_back(column);
      ++counts_[column][which];
    }
  }

  using Pair = std::array<int, 2>;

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

/// Each pair's two estimates become one, weighted by the density of their rays.
void make_reciprocal(std::span<const double> rays, ViewFactors& result) {
  const auto& areas = result.areas;
  for (std::size_t a = 0; a < areas.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (rays[a] == 0 || rays[b] == 0) continue;
      const double exchange =
          (rays[a] * result.at(a, b) + rays[b] * result.at(b, a)) / (rays[a] / areas[a] + rays[b] / areas[b]);
      result.at(a, b) = exchange / areas[a];
      result.at(b, a) = exchange / areas[b];
    }
  }
}

/// Scales each factor by a number for its row and that of its column until rows sum to 1, which keeps reciprocity.
void close_rows(ViewFactors& result) {
  const std::size_t count = result.areas.size();
  std::vector<double> scales(count + 1, 1);
  double worst = 1;
  for (int step = 0; step < most_balancings && worst > 1e-9; ++step) {
    worst = 0;
    for (std::size_t from = 0; from < count; ++from) {
      double total = 0;
      for (std::size_t to = 0; to <= count; ++to) total += scales[from] * result.at(from, to) * scales[to];
      if (total == 0) continue;
      worst = std::max(worst, std::abs(total - 1));
      scales[from] /= std::sqrt(total);
    }
  }
  for (std::size_t from = 0; from < count; ++from)
    for (std::size_t to = 0; to <= count; ++to) result.at(from, to) *= scales[from] * scales[to];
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
  for (const Triangle& triangle : surface.triangles)
    for (const int side : {front, back})
      columns_of_faces.push_back(shows_front(triangle, side) ? scene.polygons[triangle.polygons[side]].object
                                                             : Index(count));
  std::vector<double> rays(count);
  for (std::size_t done = 0; done < count; done += rows_between_reports) {
    report_progress(settings.progress, {"sampling", double(done) / double(count)});
    parallel_for(std::min(rows_between_reports, count - done), 1, [&](std::size_t k) {
      k += done;
      if (!senders[k].empty()) rays[k] = sample_row(tracer, columns_of_faces, senders[k], Index(k), result);
    });
  }
  make_reciprocal(rays, result);
  close_rows(result);
}

}  // namespace lambent
