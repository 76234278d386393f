#pragma once

#include <string>

#include "core/timetable.hpp"

namespace lilliput {

/// Shows how far a job is and the time left: a bar on a terminal, and elsewhere plain lines, ever
/// further apart. Short jobs show nothing.
class Progress {
 public:
  /// `total` is in any unit of work.
  Progress(std::string title, double total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Cheap enough for every step. The work must be finished, not just queued.
  void reach(double done);
  double seconds_left() const;

 private:
  std::string title_;
  double total_;
  double done_ = 0;
  Stopwatch clock_;
  double next_report_;
  double next_line_;
};

}  // namespace lilliput
