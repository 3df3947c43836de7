#pragma once

#include "read/text.h"

namespace lambent {

/// The statements of an OBJ or MTL file: words on a line, which a backslash continues and a # ends.
class Statements {
 public:
  explicit Statements(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  /// Moves to the next statement and returns its first word; empty at the end of the text.
  std::string_view next() {
    if (started_) skip_rest();
    started_ = true;
    for (;; skip_rest()) {
      while (at_ < end_ && is_space(*at_)) ++at_;
      const std::string_view keyword = word();
      if (!keyword.empty() || at_ == end_) return keyword;
    }
  }

  /// Empty at the end of the statement.
  std::string_view word() {
    skip_blanks();
    const char* begin = at_;
    while (!at_word_end()) ++at_;
    return {begin, at_};
  }

  /// Whether the statement has another word.
  bool more() {
    skip_blanks();
    return !at_word_end();
  }

  double number(const Text& text, std::string_view what) {
    const auto value = plain_number();
    return value ? *value : text.number(word(), what);
  }

  double number_or_nan() {
    const auto value = plain_number();
    return value ? *value : parse_number<double>(word()).value_or(NAN);
  }

  /// The rest of the line as a name, which may hold spaces, and a # that does not stand alone.
  std::string_view name() {
    skip_blanks();
    const char* begin = at_;
    while (at_ < end_ && !is_line_end(*at_) &&
           !(is_space(at_[-1]) && *at_ == '#' && at_ > begin && (at_ + 1 == end_ || is_space(at_[1]))))
      ++at_;
    std::string_view result = trimmed({begin, at_});
    if (result.size() > 1 && result.starts_with('"') && result.ends_with('"'))
      result = result.substr(1, result.size() - 2);
    return result;
  }

 private:
  /// The usual case, without first looking for the word's end. Anything else is left unread.
  std::optional<double> plain_number() {
    skip_blanks();
    double value = 0;
    const auto [end, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || (end < end_ && !is_space(*end)) || !std::isfinite(value)) return std::nullopt;
    at_ = end;
    return value;
  }

  bool at_continuation() const {
    if (*at_ != '\\') return false;
    const char* after = at_ + 1;
    while (after < end_ && (*after == ' ' || *after == '\t')) ++after;
    return after < end_ && is_line_end(*after);
  }

  bool at_word_end() const { return at_ == end_ || is_space(*at_) || *at_ == '#' || at_continuation(); }

  void skip_blanks() {
    while (at_ < end_) {
      if (is_space(*at_) && !is_line_end(*at_)) {
        ++at_;
      } else if (at_continuation()) {
        std::string_view rest(at_, end_);
        take_line(rest);
        at_ = rest.data();
      } else {
        return;
      }
    }
  }

  void skip_rest() {
    while (more()) word();
    while (at_ < end_ && !is_line_end(*at_)) ++at_;
  }

  const char* at_;
  const char* end_;
  bool started_ = false;
};

}  // namespace lambent
