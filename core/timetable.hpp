#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace lilliput {

class Stopwatch {
 public:
  // NOLINTNEXTLINE(modernize-use-default-member-init): CUDA 11 wants this constructor.
  Stopwatch() : start_(Clock::now()) {}
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
};

/// Where a job's wall time went, by phase. Belongs to one thread.
class Timetable {
 public:
  struct Row {
    std::string phase;
    double seconds;
  };

  /// Charges the time until its end to a phase, less that of the scopes inside it.
  class Scope {
   public:
    ~Scope() { table_.switch_to(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    friend Timetable;
    Scope(Timetable& table, int row) : table_(table), outer_(table.switch_to(row)) {}
    Timetable& table_;
    int outer_;
  };

  /// The host's clock: device work counts only if the scope waits for it.
  [[nodiscard]] Scope time(std::string_view phase);

  /// In order of first use.
  const std::vector<Row>& rows() const { return rows_; }
  double seconds() const { return clock_.seconds(); }

  [[nodiscard]] double seconds_in(std::string_view phase) const;

  /// The phases with their seconds and shares, what no phase took, and the total.
  std::string table() const;

 private:
  static constexpr int no_row = -1;
  /// Gives the row that was being charged.
  int switch_to(int row);

  Stopwatch clock_;
  std::vector<Row> rows_;
  int current_ = no_row;
  double switched_at_ = 0;
};

}  // namespace lilliput
