#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scene/limits.h"

namespace lambent {

using Path = std::filesystem::path;

/// All the bytes of a regular file.
std::string read_file(const Path& file, std::size_t most_bytes = limits::file_bytes);

/// In lower case, with its dot.
std::string extension_of(const Path& file);

/// Whether both exist and are one file, by whatever links.
bool same_file(const Path& a, const Path& b);

/// A reference to a file without its folders, whichever slash parts them.
std::string bare_name(const std::string& reference);

/// Finds a file that another names, allowing for backslashes and for the letter case that other systems ignore.
std::optional<Path> find_file(const Path& folder, std::string reference);

/// The same for a file that a model names. A model may come from anybody, so it reaches only into its own folder,
/// the scene's folder and a texture folder beside its own. Failing that, the bare name is sought near the model.
std::optional<Path> find_model_file(const Path& model, const Path& scene, const std::string& reference);

}  // namespace lambent
