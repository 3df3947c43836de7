#pragma once

#include "pictures.h"

namespace lambent::api {

/// One way of solving, as a report names it.
struct Method {
  std::string label;
  SolveSettings settings;
};

struct PassesSettings {
  std::string title;
  Exposure exposure;           ///< Metered from the reference, and the same in every picture.
  int reference_samples = 96;  ///< Paths for each pixel of the reference that the error maps are set against.
};

/// Solves by each method in turn, and writes into `folder` pictures of every pass from the scene's first camera, with
/// passes.json, a contact sheet and index.html. Returns the first method's solution, whose thread count serves for all.
/// Cancelling one solve leaves out the methods after it. An earlier report in the folder is replaced, and any other
/// file that is in the way is an `Error`.
Solution write_passes(const Scene& scene, const std::vector<Method>& methods, const std::filesystem::path& folder,
                      const PassesSettings& settings = {});

}  // namespace lambent::api
