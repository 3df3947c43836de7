#include "read/csv.h"

#include <algorithm>

#include "read/text.h"

namespace lambent {
namespace {

/// Removes a quoted cell from `rest`, which starts with its quotation mark. Nothing if that is never closed.
std::optional<std::string> take_quoted(std::string_view& rest) {
  std::string cell;
  for (;; cell += '"') {
    const std::size_t end = rest.find('"', 1);
    if (end == std::string_view::npos) return std::nullopt;
    cell += rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (!rest.starts_with('"')) return cell;
  }
}

}  // namespace

std::optional<std::vector<std::string>> take_row(std::string_view& rest, char separator) {
  std::vector<std::string> cells;
  std::size_t filled = 0;
  for (;; rest.remove_prefix(1)) {
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    std::optional<std::string> cell = rest.starts_with('"') ? take_quoted(rest) : std::string();
    if (!cell) return std::nullopt;
    const auto* end = std::ranges::find_if(rest, [&](char c) { return c == separator || is_line_end(c); });
    *cell += trimmed({rest.begin(), end});
    rest = {end, rest.end()};
    if (cells.size() <= most_columns) cells.push_back(*std::move(cell));
    if (!cells.back().empty()) filled = cells.size();
    if (!rest.starts_with(separator)) break;
  }
  take_line(rest);
  cells.resize(filled);
  return cells;
}

}  // namespace lambent
