#include "core/progress.hpp"

#include <algorithm>
#include <utility>

#include "core/log.hpp"

namespace lilliput {
namespace {

constexpr double seconds_between_bars = 0.2;
constexpr double fewest_seconds_between_lines = 5;
constexpr double most_seconds_between_lines = 300;
constexpr int bar_width = 30;

}  // namespace

Progress::Progress(std::string title, double total)
    : title_(std::move(title)),
      total_(total),
      next_report_(seconds_between_bars),
      next_line_(fewest_seconds_between_lines) {}

Progress::~Progress() { log_status(""); }

void Progress::reach(double done) {
  done_ = std::min(done, total_);
  const double now = clock_.seconds();
  if (now < next_report_ || done_ <= 0) return;
  next_report_ = now + seconds_between_bars;

  const double share = done_ / total_;
  const std::string figures =
      fmt::format("{:3.0f}%, {} left", 100 * share, format_duration(seconds_left()));
  const std::string bar(static_cast<std::size_t>(share * bar_width), '#');
  if (log_status(fmt::format("{} [{:.<{}}] {}", title_, bar, bar_width, figures))) return;
  if (now < next_line_) return;
  next_line_ = now + std::clamp(now / 4, fewest_seconds_between_lines, most_seconds_between_lines);
  log_info("{}: {}", title_, figures);
}

double Progress::seconds_left() const {
  return done_ > 0 ? clock_.seconds() * (total_ - done_) / done_ : 0;
}

}  // namespace lilliput
