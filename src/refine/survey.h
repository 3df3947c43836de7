#pragma once

#include "core/settings.h"
#include "mesh/viewing.h"
#include "refine/budget.h"
#include "scene/scene.h"

namespace lambent {

/// One of the places that stand for everywhere a viewer can go.
struct Viewpoint {
  Vec3 position;
  float spacing;    // To its neighbours.
  float enclosure;  // How much it counts, from 1 in the most enclosed places down in the open air.
};

/// Where the scene is looked at from, found before there is any mesh.
struct Survey {
  Viewing viewing;
  std::vector<Viewpoint> viewpoints;  // Empty if only the cameras matter.
  float camera_weight = 1;            // How much one of a camera's pixels counts.
  bool everywhere = false;            // Even what nothing was seen to reach gets its light.
};

/// The scene must outlive it. With a budget, it warns of what is sealed in, and is coarser if time is short.
Survey survey_scene(const Scene& scene, Coverage coverage, Budget* budget = nullptr);

}  // namespace lambent
