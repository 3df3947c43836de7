#pragma once

#include <cstddef>
#include <functional>

namespace lambent {

/// How far a stage of meshing may go: to a number of elements, and for as long as `go_on` says.
class Allowance {
 public:
  Allowance(std::size_t most_elements, std::function<bool()> go_on = {})
      : most_elements(most_elements), go_on_(std::move(go_on)) {}

  bool has_time() { return has_time_ = has_time_ && (!go_on_ || go_on_()); }

  /// Whether to split once more in a mesh of this size.
  bool permits(std::size_t elements) {
    constexpr unsigned splits_between_asking = 256;  // Asking costs about as much as a split.
    return elements < most_elements && (++splits_ % splits_between_asking == 0 ? has_time() : has_time_);
  }

  const std::size_t most_elements;

 private:
  std::function<bool()> go_on_;
  bool has_time_ = true;
  unsigned splits_ = 0;
};

}  // namespace lambent
