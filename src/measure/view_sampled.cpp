#include "core/parallel.h"
#include "light/emitter.h"
#include "light/receiver.h"
#include "measure/cubature.h"
#include "measure/progress.h"
#include "measure/view_methods.h"
#include "mesh/triangulate.h"

namespace lambent {
namespace {

// Each row is the mean of independent rounds, whose spread gives its error.
constexpr int fewest_rounds = 6;
constexpr double margin_noises = 3.5;
// A round's rays, over the accuracy to the power of 1.5.
constexpr double round_rays = 0.36;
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

/// Adds `weight` to the row, shared among the objects that about this many rays from the sender meet.
void send(const Scene& scene, const Tracer& tracer, const Sender& sender, double rays, double weight, Random& random,
          std::vector<double>& row) {
  const int side = std::max(1, int(std::lround(std::sqrt(rays / packet_size))));
  const Frame frame(sender.shape.normal);
  const std::uint64_t shift = random.bits();
  weight /= double(side) * side * packet_size;
  Packet<Ray> packet;
  Packet<Hit> hits;
  Index serial = 0;
  for (int cell = 0; cell < side * side; ++cell) {
    const Packet<Vec2> u = jittered_packet(Vec2(cell % side, cell / side) / float(side), 1 / float(side), random);
    // Any run of the sequence covers the sender evenly, so each bundle of directions does.
    for (int k = 0; k < packet_size; ++k)
      packet[k] = {sender.shape.point_at(even_point(serial++, shift)) + sender.clearance * frame.normal,
                   frame.cosine_direction(u[k])};
    tracer.intersect(packet, hits, Coherence::scattered);
    for (const Hit& hit : hits) {
      const bool is_front = hit && shows_front(tracer.surface.triangles[hit.triangle], hit.side);
      row[is_front ? scene.polygons[polygon_at(tracer, hit)].object : row.size() - 1] += weight;
    }
  }
}

/// Fills in one row, and returns how many rays it asked for.
double sample_row(const Scene& scene, const Tracer& tracer, std::span<const Sender> senders, Index from,
                  ViewFactors& result) {
  const std::size_t columns = result.areas.size() + 1;
  const double rays = round_rays / std::pow(result.accuracy, 1.5);
  Random random(from, 94);
  std::vector<double> sums(columns), squares(columns), row(columns);
  double rounds = 0;
  for (double worst = infinity; rounds < fewest_rounds || margin_noises * std::sqrt(worst) > result.accuracy;) {
    std::ranges::fill(row, 0);
    for (const Sender& sender : senders) {
      const double share = sender.shape.area / result.areas[from];
      send(scene, tracer, sender, rays * share, share, random, row);
    }
    ++rounds;
    worst = 0;
    for (std::size_t to = 0; to < columns; ++to) {
      sums[to] += row[to];
      squares[to] += row[to] * row[to];
      worst = std::max(worst, (squares[to] - sums[to] * sums[to] / rounds) / (rounds * std::max(rounds - 1, 1.)));
    }
  }
  for (std::size_t to = 0; to < columns; ++to) result.at(from, to) = sums[to] / rounds;
  return rays * rounds;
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
  std::vector<double> rays(count);
  for (std::size_t done = 0; done < count; done += rows_between_reports) {
    report_progress(settings.progress, {"sampling", double(done) / double(count)});
    parallel_for(std::min(rows_between_reports, count - done), 1, [&](std::size_t k) {
      k += done;
      if (!senders[k].empty()) rays[k] = sample_row(scene, tracer, senders[k], Index(k), result);
    });
  }
  make_reciprocal(rays, result);
  close_rows(result);
}

}  // namespace lambent
