#include "core/stop_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <limits>

#include "core/timetable.hpp"

namespace lilliput {
namespace {

std::atomic<bool> is_requested{false};
double deadline = std::numeric_limits<double>::infinity();
const Stopwatch program_clock;

void on_signal(int /*signal*/) { is_requested = true; }

/// What is kept back for writing the checkpoint and shutting down.
double reserve(double max_seconds) { return std::clamp(0.05 * max_seconds, 0.3, 60.0); }

}  // namespace

Stopped::Stopped(const std::string& progress)
    : std::runtime_error(
          fmt::format("Stopped {}. Add --resume to the same command to go on.", progress)) {}

void listen_for_stop(std::optional<double> max_seconds) {
  deadline =
      max_seconds ? *max_seconds - reserve(*max_seconds) : std::numeric_limits<double>::infinity();
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

bool stop_requested(double seconds_to_next) {
  if (program_clock.seconds() + seconds_to_next >= deadline) is_requested = true;
  return is_requested;
}

void request_stop(bool requested) { is_requested = requested; }

}  // namespace lilliput
