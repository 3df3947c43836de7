#include "cli/messages.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace lambent::cli {

void reserve_standard_streams() {
  // Each takes the lowest free number. It is only for reading, so that results sent there still fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

void tell(std::string_view text) {
  const auto earlier = std::signal(SIGPIPE, SIG_IGN);
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::signal(SIGPIPE, earlier);
}

}  // namespace lambent::cli
