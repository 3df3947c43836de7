#pragma once

#include "refine/exchange.h"

namespace lambent {

/// A point at which the mesh wants its light.
struct Query {
  Vec3 position;
  std::array<Index, 2> polygons;
  Index piece_face;
  float density;  // Pixels for each unit of area there.
  float pixels;   // That the answer colours.
};

/// Irradiance anywhere: direct light from the sources and the rest from the solved cells.
class LightField {
 public:
  LightField(const Exchange& exchange, std::span<const Rgb> cell_irradiance, bool reflects, const Effort& effort,
             Budget& budget);

  using Queries = std::function<Query(std::size_t)>;

  /// Gathers further rows where these queries have none near: glimpses pass over narrow crevices.
  void add_rows_for(std::size_t count, const Queries& query);

  /// Fills `irradiance[k]` for `query(k)`.
  void evaluate(const Queries& query, std::span<Rgb> irradiance) const;

  struct Parts {
    Rgb direct, indirect;
  };
  /// At this very place, with nothing shared, and with less trust in the cells nearby than a row has.
  Parts gather_afresh(const Receiver& receiver, float rays, float direct_noise, std::uint64_t seed) const;

  /// Direct irradiance alone, summed over R, G and B, to a few percent.
  float rough_direct(const Query& query) const;

  /// The irradiance, summed over R, G and B, below which differences on this polygon cannot be seen.
  float floor(Index polygon) const {
    return floor_radiance_ * pi / std::max(sum(stage_.scene.material_of(polygon).reflectance) / 3, darkest);
  }

  /// The glimpses at which rows were gathered. They lie closest where the light bends most.
  std::span<const Index> gathered_glimpses() const { return indirect_.first_sites; }

 private:
  static constexpr float darkest = 0.03F;  // Even a black surface has an illuminance that users may look at.
  Site site_of(const Query& query) const;

  Rgb irradiance_at(const Query& query, bool hurried) const;
  bool keep_going() const { return budget_.report("lighting the mesh", 0); }

  const Stage& stage_;
  Effort effort_;
  Budget& budget_;
  Radiosity radiosity_;
  IndirectLight indirect_;
  float floor_radiance_;
};

}  // namespace lambent
