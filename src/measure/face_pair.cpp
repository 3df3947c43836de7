#include "measure/face_pair.h"

#include "transport/form_factor.h"

namespace lambent {
namespace {

constexpr std::size_t most_cells = 20000;
// Light may come through a gap that few points see, so a pair with blockers starts with 2^this cells to a quad.
constexpr int obstructed_halvings = 4;
// A cell is no larger than this many times the distance to a blocker, or its width: else its shadow could be missed.
constexpr double reach_of_shadow = 3;

struct Node {
  double place, weight;
};
constexpr std::array<Node, 2> gauss_2{{{0.21132486540518712, 0.5}, {0.78867513459481288, 0.5}}};
constexpr std::array<Node, 3> gauss_3{{{0.11270166537925831, 5. / 18}, {0.5, 8. / 18}, {0.88729833462074169, 5. / 18}}};

/// The form factor from points of one plane to what they see of a target.
class Sight {
 public:
  Sight(const Facet& source, const Facet& target, std::span<const Facet* const> blockers)
      : normal_(source.plane.normal), target_(target.outline.above(source.plane)) {
    for (const Facet* blocker : blockers) {
      const Convex between = blocker->outline.above(source.plane).above(target.plane);
      if (!between.empty()) blockers_.push_back(between);
    }
  }

  double from(Vec3d point) {
    pieces_.assign(1, target_);
    for (const Convex& blocker : blockers_) {
      cut_out_shadow(point, blocker);
      if (pieces_.empty()) return 0;
    }
    double total = 0;
    std::array<Vec3, Convex::most_corners> offsets;
    for (const Convex& piece : pieces_) {
      std::ranges::transform(piece, offsets.begin(), [&](Vec3d corner) { return Vec3(corner - point); });
      total += form_factor(Vec3d(0), normal_, {offsets.data(), std::size_t(piece.size())});
    }
    return total;
  }

 private:
  /// The blocker lies between the two planes, so its shadow is all of the pyramid that it makes with the point.
  void cut_out_shadow(Vec3d point, const Convex& blocker) {
    std::array<Plane, Convex::most_corners> storage;
    const std::span walls(storage.data(), blocker.size());
    double turn = 0;
    for (int k = 0; k < blocker.size(); ++k) {
      const Vec3d normal = cross(blocker[k] - point, blocker[(k + 1) % blocker.size()] - point);
      walls[k] = {normal, dot(normal, point)};
      turn += dot(normal, blocker[0] - point);
    }
    if (turn == 0) return;
    if (turn < 0) std::ranges::transform(walls, walls.begin(), &Plane::flipped);
    // Cutting can leave two corners in one place, and the edge between those has no direction.
    const auto is_wall = [&](const Plane& wall) {
      return dot(wall.normal, wall.normal) > 1e-22 * std::pow(dot(blocker[0] - point, blocker[0] - point), 2);
    };
    kept_.clear();
    for (Convex& piece : pieces_) {
      if (std::ranges::any_of(walls, [&](const Plane& wall) { return !piece.rises_above(wall, 0) && is_wall(wall); })) {
        kept_.push_back(piece);
        continue;
      }
      for (const Plane& wall : walls) {
        if (!piece.rises_above(wall.flipped(), 0) || !is_wall(wall)) continue;
        if (const Convex outside = piece.above(wall.flipped()); !outside.empty()) kept_.push_back(outside);
        piece = piece.above(wall);
      }
    }
    std::swap(pieces_, kept_);
  }

  Vec3d normal_;
  Convex target_;
  std::vector<Convex> blockers_, pieces_, kept_;
};

/// A quad of the source, two of whose corners may be the same.
struct Cell {
  std::array<Vec3d, 4> corners;
  double value = 0, error = 0;

  double integral(Sight& sight, std::span<const Node> rule) const {
    const auto& [a, b, c, d] = corners;
    double total = 0;
    for (const Node u : rule) {
      const Vec3d from = mix(a, b, u.place), to = mix(d, c, u.place);
      for (const Node v : rule)
        total += u.weight * v.weight * length(cross(mix(b - a, c - d, v.place), to - from)) *
                 sight.from(mix(from, to, v.place));
    }
    return total;
  }

  std::array<Cell, 2> halves() const {
    const auto& v = corners;
    const int k = distance(v[0], v[1]) + distance(v[3], v[2]) >= distance(v[1], v[2]) + distance(v[0], v[3]) ? 0 : 1;
    const Vec3d a = v[k], b = v[k + 1], c = v[k + 2], d = v[(k + 3) % 4];
    return {{{{a, (a + b) / 2., (c + d) / 2., d}}, {{(a + b) / 2., b, c, (c + d) / 2.}}}};
  }

  /// The most that small blockers near the cell could change its value by, unseen by its points.
  double hidden_risk(std::span<const Facet* const> blockers) const {
    Box box;
    for (const Vec3d corner : corners) box.add(corner);
    const double size = length(box.size());
    double risk = 0;
    for (const Facet* blocker : blockers) {
      const double width = blocker->area / length(blocker->box.size());
      if (size > reach_of_shadow * std::max<double>(2 * width, box.distance_to(blocker->box)))
        risk = std::max(risk, std::min(blocker->area, width * size));
    }
    return risk;
  }
};

double integrate(const Facet& source, const Facet& target, std::span<const Facet* const> blockers, double relative,
                 double absolute) {
  Sight sight(source, target, blockers);
  std::vector<Cell> cells;
  const Convex lit = source.outline.above(target.plane);
  for (int k = 1; k + 1 < lit.size(); k += 2)
    cells.push_back({{lit[0], lit[k], lit[k + 1], lit[(k + 2) % lit.size()]}});
  for (int halving = 0; halving < (blockers.empty() ? 0 : obstructed_halvings); ++halving) {
    for (std::size_t k = cells.size(); k-- > 0;) {
      const auto halves = cells[k].halves();
      cells[k] = halves[0];
      cells.push_back(halves[1]);
    }
  }
  double value = 0, error = 0;
  const auto evaluate = [&](Cell& cell) {
    cell.value = cell.integral(sight, gauss_3);
    cell.error = std::abs(cell.value - cell.integral(sight, gauss_2)) + cell.hidden_risk(blockers);
    value += cell.value;
    error += cell.error;
  };
  for (Cell& cell : cells) evaluate(cell);
  std::ranges::make_heap(cells, {}, &Cell::error);
  while (error > relative * value + absolute && cells.size() < most_cells) {
    std::ranges::pop_heap(cells, {}, &Cell::error);
    const Cell worst = cells.back();
    cells.pop_back();
    value -= worst.value;
    error -= worst.error;
    for (const Cell& half : worst.halves()) {
      evaluate(cells.emplace_back(half));
      std::ranges::push_heap(cells, {}, &Cell::error);
    }
  }
  return std::max(value, 0.);
}

}  // namespace

double exchange_area(const Facet& first, const Facet& second, std::span<const Facet* const> blockers, double relative,
                     double absolute) {
  const Facet& source = first.area <= second.area ? first : second;
  const Facet& target = &source == &first ? second : first;
  const double open = integrate(source, target, {}, relative, absolute);
  return blockers.empty() ? open : std::min(open, integrate(source, target, blockers, relative, absolute));
}

}  // namespace lambent
