#pragma once

#include "lambent/scene.h"

/// Checks on the arguments of public calls.
namespace lambent::api {

/// Throws `std::invalid_argument` unless the condition holds.
void require(bool holds, const std::string& message);

void require_image_size(int width, int height);
void require_valid(const SolveSettings& settings);
/// Returns the file's extension in lower case, which must be one of these.
std::string require_extension(const std::filesystem::path& file, const std::vector<std::string>& extensions);
inline std::string require_picture_extension(const std::filesystem::path& file) {
  return require_extension(file, {".exr", ".png", ".jpg", ".jpeg"});
}

}  // namespace lambent::api
