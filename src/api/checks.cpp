#include "api/checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "read/files.h"

namespace lambent::api {

static_assert(longest_image_side == limits::image_side && highest_mesh_factor == limits::mesh_factor);

void require(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

void require_image_size(int width, int height) {
  require(std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side,
          fmt::format("an image's width and height must be from 1 to {}", limits::image_side));
}

void require_valid(const SolveSettings& settings) {
  require(settings.error > 0 && settings.error <= 1, "the error must be above 0 and at most 100%");
  require(settings.passes.value_or(0) >= 0, "the number of passes cannot be negative");
  require(settings.tolerance.value_or(1) > 0, "the tolerance must be above 0");
  require(settings.mesh_factor.value_or(1) >= 1 && settings.mesh_factor.value_or(1) <= limits::mesh_factor,
          fmt::format("the mesh factor must be from 1 to {}", limits::mesh_factor));
  require(settings.gather_rays.value_or(1) >= 1, "the number of gather rays must be at least 1");
  require(settings.seconds.value_or(0) >= 0, "the time cannot be negative");
}

std::string require_extension(const std::filesystem::path& file, const std::vector<std::string>& extensions) {
  std::string extension = extension_of(file);
  require(std::ranges::count(extensions, extension) > 0,
          fmt::format("{}: cannot write this kind of file; end its name with {}", file.string(),
                      fmt::join(extensions, " or ")));
  return extension;
}

}  // namespace lambent::api
