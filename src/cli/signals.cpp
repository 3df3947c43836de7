#include "cli/signals.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace lambent::cli {
namespace {

using Clock = std::chrono::steady_clock;

// `timeout` sends its signal twice, to the program and then to its group. No hand is this quick.
constexpr std::chrono::milliseconds same_request{100};

// A signal handler can reach nothing but a global.
std::atomic<bool> asked = false;
std::atomic<Clock::time_point> first_interrupt;

void on_signal(int signal) {
  asked = true;
  if (signal != SIGINT) return;
  const Clock::time_point now = Clock::now();
  if (Clock::time_point first; !first_interrupt.compare_exchange_strong(first, now) && now - first > same_request) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_stop_signals() {
  std::signal(SIGTERM, on_signal);
  if (struct sigaction now{}; sigaction(SIGHUP, nullptr, &now) == 0 && now.sa_handler != SIG_IGN)  // As by `nohup`.
    std::signal(SIGHUP, on_signal);
  std::signal(SIGINT, on_signal);
}

bool stop_asked() { return asked; }

}  // namespace lambent::cli
