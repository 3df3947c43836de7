#pragma once

#include <string_view>

namespace lambent::cli {

/// Call it first. It fills the place of a closed standard stream, which the next file to be opened would take.
void reserve_standard_streams();

/// Writes to standard error. If that is closed, full or unread, the text is lost and the work goes on.
void tell(std::string_view text);

}  // namespace lambent::cli
