#include "refine/budget.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace lambent {
namespace {

// Peak bytes for each element, with its vertices, light and triangles, and for each ray of the cells' rows.
constexpr std::size_t element_bytes = 620;
constexpr std::size_t row_ray_bytes = 64;
constexpr std::size_t most_indexed = std::size_t(1) << 28;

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
  const bool wanted = !settings_.progress || settings_.progress({stage, fraction_});
  if (!ending && !wanted) ending = Ending::cancelled;
  if (!ending && settings_.seconds && seconds() > *settings_.seconds) ending = Ending::out_of_time;
  return !ending;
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
std::size_t Budget::most_row_rays() const { return bytes_ / 4 / row_ray_bytes; }

}  // namespace lambent
