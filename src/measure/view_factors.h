#pragma once

#include "core/settings.h"
#include "scene/scene.h"

namespace lambent {

constexpr std::size_t most_view_factor_objects = 5000;

enum class ViewFactorMethod : std::uint8_t { automatic, exact, sampled };

struct ViewFactorSettings {
  /// The most by which any factor may be wrong. By default 1e-4 for the exact method and 1e-3 for the sampled one.
  std::optional<double> accuracy;
  ViewFactorMethod method = ViewFactorMethod::automatic;
  /// Returning false ends the work with an `Error`.
  std::function<bool(const Progress&)> progress;
};

/// Between the front sides of a scene's objects. Every face is opaque, glass and cut-outs too.
struct ViewFactors {
  std::vector<double> areas;  // Less what later faces cover.
  /// A row for each object, with a column for each object and a last one for the sky and all back sides.
  std::vector<double> factors;
  double accuracy = 0;
  ViewFactorMethod method = ViewFactorMethod::automatic;

  double& at(std::size_t from, std::size_t to) { return factors[from * (areas.size() + 1) + to]; }
  double at(std::size_t from, std::size_t to) const { return factors[from * (areas.size() + 1) + to]; }
};

/// Exact where there are few enough faces and obstructions, and otherwise sampled with rays.
ViewFactors view_factors(const Scene& scene, const ViewFactorSettings& settings = {});

}  // namespace lambent
