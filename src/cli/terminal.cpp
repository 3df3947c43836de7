#include "cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace lambent::cli {
namespace {

std::atomic<bool> stop_asked = false;  // A signal handler can reach nothing but a global.

constexpr const char* erase_line = "\r\033[K";

std::string duration_text(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string_view cut_short_by(Ending ending) {
  switch (ending) {
    case Ending::out_of_time:
      return " when the time ran out; a longer --time gives better";
    case Ending::out_of_memory:
      return " with the best mesh that fits the memory budget; more --memory gives better";
    case Ending::cancelled:
      return " when the solve was stopped";
    case Ending::stalled:
      return ", which further passes did not lower";
    default:
      return "";
  }
}

}  // namespace

ProgressBar::ProgressBar(bool quiet) : visible_(!quiet && isatty(STDERR_FILENO) != 0) {
  stop_asked = false;
  struct sigaction handler {};
  handler.sa_handler = [](int) { stop_asked = true; };
  handler.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &handler, &earlier_handler_);
}

ProgressBar::~ProgressBar() {
  sigaction(SIGINT, &earlier_handler_, nullptr);
  if (drawn_ != start_) std::fputs(erase_line, stderr);
}

bool ProgressBar::show(const Progress& progress) {
  constexpr double redraw_seconds = 0.1;
  constexpr double least_to_extrapolate = 0.03;
  constexpr int bar_length = 24;
  if (visible_ && seconds_since(drawn_) >= redraw_seconds) {
    drawn_ = Clock::now();
    const double done = std::clamp(progress.fraction, 0.0, 1.0);
    std::string line = fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(std::lround(done * bar_length), '#'),
                                   bar_length, 100 * done, stop_asked ? "stopping" : progress.stage);
    if (done >= least_to_extrapolate && !stop_asked)
      line += fmt::format(", {} left", duration_text(seconds_since(start_) * (1 - done) / done));
    if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
      line = line.substr(0, size.ws_col - 1);
    fmt::print(stderr, "{}{}", erase_line, line);
  }
  return !stop_asked;
}

std::string summary_of(const SolveStats& stats) {
  std::string text = fmt::format("{} polygons, {} patches, {} elements after {} pass{}; {:.1f} million rays",
                                 fmt::group_digits(stats.polygons), fmt::group_digits(stats.patches),
                                 fmt::group_digits(stats.elements), stats.passes, stats.passes == 1 ? "" : "es",
                                 double(stats.rays) / 1e6);
  if (stats.seconds > 0) text += fmt::format(" in {:.1f} s", stats.seconds);
  if (stats.covered_polygons > 0)
    text += fmt::format("\npolygons wholly or partly covered by a later face: {}",
                        fmt::group_digits(stats.covered_polygons));
  const std::string_view cause = cut_short_by(stats.ending);
  if (stats.error == 0 && !cause.empty()) return text + fmt::format("\nerror not yet measured{}", cause);
  const int decimals = stats.error < 0.0095 ? 2 : 1;
  return text + fmt::format("\nerror {:.{}f}% ± {:.{}f}%{}", 100 * stats.error, decimals, 100 * stats.error_margin,
                            decimals, cause);
}

}  // namespace lambent::cli
