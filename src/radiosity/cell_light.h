#pragma once

#include "radiosity/form_factors.h"
#include "transport/gather.h"

namespace lambent {

/// The solved light of the cells, as gathering rays see it.
class CellLight {
 public:
  CellLight(const FormFactors& matrix, const CellValues& irradiance);

  /// Is told of each path that ends in a cell.
  using Listener = std::function<void(const LightPath&, CellId)>;

  /// For a gather. A ray that is too short to trust the cell that it meets, by `trust` times the usual, goes on.
  Gather::StoredLight for_gather(float trust = 1, Listener listener = {}) const;

  /// The light of the cell that holds a place or, if no walk sampled it, what is typical of those that are dim.
  Rgb irradiance_near(ClusterId cluster, Vec3 position) const;

 private:
  struct Entry {
    Rgb irradiance;
    float trusted_from;
  };
  Cells cells_;
  Table<CellId, Entry> entries_;
  Rgb dim_{0};
};

}  // namespace lambent
