// The job's log: standard output, or standard error for warnings. Only the first rank speaks.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace lilliput {

void log_line(std::string_view line);
void log_warning(std::string_view line);

/// On a terminal, shows a line that the next one replaces. Tells whether it did.
bool log_status(std::string_view line);

/// Silences or restores everything but warnings.
void set_log_quiet(bool quiet);

template <class... Arguments>
void log_info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  log_line(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// As "0.42 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

/// As "512 B" or "1.50 GiB".
std::string format_bytes(std::int64_t bytes);

}  // namespace lilliput
