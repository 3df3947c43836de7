#pragma once

#include "scene/scene.h"

namespace lambent {

/// A camera that shows the whole scene from the front, a little above and to the right, at the scene's image size.
Camera framing_camera(const Scene& scene);

/// The directions need not be of unit length, and must not be parallel.
void aim(Camera& camera, Vec3d forward, Vec3d up);

}  // namespace lambent
