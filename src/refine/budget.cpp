#include "refine/budget.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace lambent {
namespace {

// Peak bytes for each element, with its vertices, light and triangles, and for each visit of the walks.
constexpr std::size_t element_bytes = 620;
constexpr std::size_t visit_bytes = 100;
constexpr std::size_t most_indexed = std::size_t(1) << 28;
// What is prepared must still be traced and lit, which takes several times as long.
constexpr double preparation_share = 0.15;
// Enough to prepare a furnished room in full, and too short to feel like a wait after Ctrl-C.
constexpr double moment_seconds = 0.25;

std::size_t available_bytes() {
  std::size_t bytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  if (std::size_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
    bytes = std::min(bytes, container);
  return bytes;
}

}  // namespace

Budget::Budget(const SolveSettings& settings)
    : settings_(settings), bytes_(settings.memory_bytes.value_or(available_bytes() / 4 * 3)) {}

bool Budget::report(std::string_view stage, double fraction) {
  fraction_ = std::max(fraction_, fraction);
  const bool wanted = !settings_.progress || settings_.progress({stage, fraction_, error_});
  if (!ending && !wanted) ending = Ending::cancelled;
  if (!ending && settings_.seconds && seconds() > *settings_.seconds) ending = Ending::out_of_time;
  return !ending;
}

void Budget::warn(const std::string& line) const {
  if (settings_.warn) settings_.warn(line);
}

std::function<bool()> Budget::preparation(std::string_view stage, double fraction) {
  return [this, stage, fraction, start = seconds()] {
    const bool wanted = report(stage, fraction);
    const double spent = seconds() - start;
    return spent < moment_seconds || (wanted && (!settings_.seconds || spent < preparation_share * *settings_.seconds));
  };
}

double Budget::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Budget::off_the_clock(const std::function<void()>& work) {
  const auto before = std::chrono::steady_clock::now();
  work();
  start_ += std::chrono::steady_clock::now() - before;
}

std::size_t Budget::most_elements() const { return std::min(bytes_ / 4 * 3 / element_bytes, most_indexed); }
std::size_t Budget::most_visits() const {
  return std::clamp<std::size_t>(bytes_ / 4 / visit_bytes, 10000, most_indexed);
}

}  // namespace lambent
