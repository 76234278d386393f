#include "core/timetable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace lilliput {

Timetable::Scope Timetable::time(std::string_view phase) {
  auto row =
      std::find_if(rows_.begin(), rows_.end(), [&](const Row& r) { return r.phase == phase; });
  if (row == rows_.end()) row = rows_.insert(row, {std::string(phase), 0});
  return {*this, static_cast<int>(row - rows_.begin())};
}

int Timetable::switch_to(int row) {
  const double now = clock_.seconds();
  if (current_ != no_row) rows_[current_].seconds += now - switched_at_;
  switched_at_ = now;
  return std::exchange(current_, row);
}

double Timetable::seconds_in(std::string_view phase) const {
  for (const Row& row : rows_) {
    if (row.phase == phase) return row.seconds;
  }
  return 0;
}

std::string Timetable::table() const {
  const double total = seconds();
  const auto line = [&](std::string_view phase, double spent) {
    return fmt::format("\n  {:<32}{:>10.2f}{:>8.1f}%", phase, spent, 100 * spent / total);
  };
  std::string text = fmt::format("{:<34}{:>10}{:>9}", "Where the time went", "seconds", "share");
  double other = total;
  for (const Row& row : rows_) {
    text += line(row.phase, row.seconds);
    other -= row.seconds;
  }
  return text + line("other", other) + line("total", total);
}

}  // namespace lilliput
