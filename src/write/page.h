#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

namespace lambent {

/// The pages in src/write/pages, each folded into one file by the build.
extern const char* const walkthrough_page;
extern const char* const report_page;

/// Writes a page with `data` in the element "data", and each block in base64 in the element "block-K". No string in
/// `data` can become markup.
void write_page(const std::filesystem::path& path, std::string_view page, const nlohmann::json& data,
                std::span<const std::string> blocks);

/// The false-colour scale, for a page's legend.
nlohmann::json colour_scale_json();

/// Names from models need not be UTF-8; bytes that are not become U+FFFD.
std::string json_text(const nlohmann::json& value, int indent = -1);

}  // namespace lambent
