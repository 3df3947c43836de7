#pragma once

#include <vector>

#include "read/text.h"

namespace lambent {

/// The numbers of a photometric file, one after another. `what` names each in messages.
class NumberReader {
 public:
  /// Removes the next field from `rest`, and returns it.
  using TakeField = std::string_view (*)(std::string_view& rest);

  /// `rest` is part of the text. `remedy` ends the message for a number that cannot belong where it stands.
  NumberReader(const Text& text, std::string_view rest, TakeField take_field, std::string_view remedy)
      : text_(text), rest_(rest), take_field_(take_field), remedy_(remedy) {}

  void skip(std::size_t fields);
  /// It may have a decimal comma.
  double next(std::string_view what);
  double within(double low, double high, std::string_view what);
  std::size_t count(std::size_t low, std::size_t high, std::string_view what);
  std::vector<float> rising_angles(std::size_t size, double low, double high, std::string_view what);
  /// Takes another field, and tells whether it is a number.
  bool takes_a_number();

  /// At the line of the last field taken.
  [[noreturn]] void fail(std::string_view message) const { text_.fail(last_.data(), message); }

 private:
  const Text& text_;
  std::string_view rest_, last_;
  TakeField take_field_;
  std::string_view remedy_;
};

}  // namespace lambent
