#pragma once

#include <functional>
#include <glm/gtc/type_precision.hpp>

#include "light/cells.h"
#include "light/scouts.h"

namespace lambent {

/// One sampled form factor: a ray from a cell, the cell that it reached, and the reflectance there times the ray's
/// weights.
struct Link {
  Index to;
  glm::u16vec3 packed_reflectance;

  // Square roots keep the small weights of aimed rays precise. A weight can pass 1, but not 4.
  static glm::u16vec3 pack(Rgb reflectance) { return sqrt(min(reflectance, 3.99F)) * 32768.F + 0.5F; }
  Rgb reflectance() const { return Rgb(packed_reflectance) * Rgb(packed_reflectance) * 0x1p-30F; }
};

/// Sums over the rays of one cell. Each counts by the weight of the ray that found its starting place, since aimed
/// rays crowd into the brightest part of a cell.
struct RowSums {
  Rgb direct{0};  // Irradiance from emitters, point lights and suns.
  Rgb sky{0};
  Rgb reflectance{0};  // The cell's own.
  float sky_squares = 0;
  float weight = 0;
  Index stays = 0;  // The places that its rays left from.
  Index rays = 0;
  Index links = 0;
  float escaped = 0;  // The weight of the rays that met nothing.
};

/// The sparse form-factor matrix. A cell's irradiance is the weighted mean over its rays.
struct Rows {
  std::vector<RowSums> sums;
  std::vector<std::size_t> starts;  // Cell k has the links from starts[k] to starts[k + 1].
  std::vector<Link> links;

  std::span<const Link> of(Index cell) const { return {links.data() + starts[cell], links.data() + starts[cell + 1]}; }
};

/// The places that about `count` steps of random walks reach: a map of where light matters to the viewers.
std::vector<Cells::Visit> survey_walks(const Sources& sources, std::span<const Index> clusters, const WalkStart& start,
                                       std::size_t count);

/// Samples about `count` rays of the matrix along random walks, so that each cell's row is sampled as often, and from
/// the same places, as it is looked at. Stops early if `keep_going(fraction done)` returns false.
Rows sample_rows(const Sources& sources, const Cells& cells, const WalkStart& start, std::size_t count,
                 const std::function<bool(float)>& keep_going);

}  // namespace lambent
