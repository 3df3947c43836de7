#pragma once

#include <filesystem>

#include "refine/solution.h"
#include "write/presentation.h"

namespace lambent {

/// Writes a page that needs no server and no network. pages/walkthrough/model.js reads its data.
void write_walkthrough(const std::filesystem::path& path, const Solution& solution, const Presentation& presentation);

}  // namespace lambent
