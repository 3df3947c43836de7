#pragma once

#include <charconv>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lambent {

/// A file's text, which turns a place in it into a line number only when there is an error to report.
class Text {
 public:
  /// Skips a byte-order mark, and refuses UTF-16.
  Text(std::string_view bytes, std::filesystem::path file);

  std::string_view view() const { return view_; }
  const std::filesystem::path& file() const { return file_; }

  /// The file and the line, as in "room.obj:7". `place` points into the text.
  std::string where(const char* place) const;
  [[noreturn]] void fail(const char* place, std::string_view message) const;
  /// `word` is part of the text, and must be a finite number. `what` says what belongs there.
  double number(std::string_view word, std::string_view what) const;

 private:
  std::string_view view_;
  std::filesystem::path file_;
};

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Removes the first line from `text` and returns it. Lines end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
/// Removes the first word from `text` and returns it; empty at the end.
std::string_view take_word(std::string_view& text);
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

template <class Number>
std::optional<Number> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace lambent
