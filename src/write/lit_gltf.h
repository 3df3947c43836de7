#pragma once

#include <filesystem>

#include "refine/solution.h"
#include "write/presentation.h"

namespace lambent {

/// Writes a binary glTF file whose unlit materials show the light as `render` does. See docs/walkthrough.md.
void write_lit_gltf(const std::filesystem::path& path, const Solution& solution, const Presentation& presentation);

}  // namespace lambent
