#pragma once

#include "write/sided_mesh.h"

namespace lambent {

/// Lifts the back of each two-sided sheet off its front by a few millionths of its distance, for renderers that do not
/// cull back faces and would mix the two up. A back that continues into a front stays joined to it.
void thicken_sheets(SidedMesh& mesh, Vec3 viewpoint);

}  // namespace lambent
