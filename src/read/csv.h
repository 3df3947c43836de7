#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lambent {

constexpr std::size_t most_columns = 1024;

/// Removes one row from `rest`, as RFC 4180 has it. Nothing if a quotation mark is never closed. Empty cells at the end
/// are dropped, and a row that is too wide is cut to one more than `most_columns`.
std::optional<std::vector<std::string>> take_row(std::string_view& rest, char separator);

}  // namespace lambent
