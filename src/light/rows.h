#pragma once

#include <functional>
#include <glm/gtc/type_precision.hpp>

#include "light/cells.h"
#include "light/sources.h"

namespace lambent {

/// One sampled form factor: a ray from a cell, the cell that it reached, and the reflectance there.
struct Link {
  Index to;
  glm::u16vec3 packed_reflectance;

  Rgb reflectance() const { return Rgb(packed_reflectance) * (1.F / 65535); }
};

/// Sums over the rays of one cell.
struct RowSums {
  Rgb direct{0};  // Irradiance from emitters, point lights and suns.
  Rgb sky{0};
  Rgb reflectance{0};  // The cell's own.
  float sky_squares = 0;
  Index rays = 0;
  Index escapes = 0;
};

/// The sparse form-factor matrix. Each of a cell's rays stands for an equal share of its hemisphere.
struct Rows {
  std::vector<RowSums> sums;
  std::vector<std::size_t> starts;  // Cell k has the links from starts[k] to starts[k + 1].
  std::vector<Link> links;

  std::span<const Link> of(Index cell) const { return {links.data() + starts[cell], links.data() + starts[cell + 1]}; }
};

/// Gives the place where walk k of n starts, which is somewhere that viewers see.
using WalkStart = std::function<Hit(std::size_t k, std::size_t n)>;

/// The places that about `count` steps of random walks reach: a map of where light matters to the viewers.
std::vector<Cells::Visit> survey_walks(const Tracer& tracer, std::span<const Index> clusters, const WalkStart& start,
                                       std::size_t count);

/// Samples about `count` rays of the matrix along random walks, so that each cell's row is sampled as often, and from
/// the same places, as it is looked at. Stops early if `keep_going(fraction done)` returns false.
Rows sample_rows(const Sources& sources, const Cells& cells, const WalkStart& start, std::size_t count,
                 const std::function<bool(float)>& keep_going);

}  // namespace lambent
