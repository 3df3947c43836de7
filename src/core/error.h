#pragma once

#include <stdexcept>

namespace lambent {

/// Input that cannot be used, or output that cannot be written. The message names the file, the place and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lambent
