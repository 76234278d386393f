#include "core/log.hpp"

#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <mutex>

#include "core/ranks.hpp"

namespace lilliput {
namespace {

std::mutex mutex;
bool is_quiet = false;
bool status_is_shown = false;

void write(std::FILE* stream, std::string_view text, bool is_status) {
  if (ranks::index() != 0) return;
  const std::lock_guard lock(mutex);
  if (status_is_shown) {
    std::fputs("\r\033[K", stdout);
    std::fflush(stdout);
  }
  status_is_shown = is_status && !text.empty();
  std::fwrite(text.data(), 1, text.size(), stream);
  if (!is_status) std::fputc('\n', stream);
  std::fflush(stream);
}

}  // namespace

void log_line(std::string_view line) {
  if (!is_quiet) write(stdout, line, false);
}

void log_warning(std::string_view line) { write(stderr, fmt::format("warning: {}", line), false); }

bool log_status(std::string_view line) {
  // mpirun gives each rank a pseudo-terminal, even when its own output goes to a file.
  if (is_quiet || ranks::under_launcher() || isatty(STDOUT_FILENO) == 0) return false;
  write(stdout, line, true);
  return true;
}

void set_log_quiet(bool quiet) { is_quiet = quiet; }

std::string format_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_bytes(std::int64_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024; ++unit) size /= 1024;
  return fmt::format("{:.2f} {}", size, units.at(unit));
}

}  // namespace lilliput
