// The files that a run writes.
#pragma once

#include <memory>
#include <string>

#include "core/background.hpp"
#include "io/amber/job.hpp"
#include "physics/md/report.hpp"

namespace lilliput::io::amber {

/// Each call returns at once; a thread of its own wraps, formats and writes, in the order of the
/// calls. No file is touched before the first call, and a failure to write surfaces in a later one.
class Outputs {
 public:
  Outputs(const Job& job, std::string mdout_heading);
  ~Outputs();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  [[nodiscard]] bool started() const { return started_; }

  void add_to_mdout(std::string text);
  void add_to_mden(std::string text);
  void add_to_dumpave(std::string text);
  void replace_mdinfo(std::string text);
  void add_frame(md::Frame frame);
  void write_restart(long step, md::State state);
  /// Waits until all is written.
  void finish() { background_.finish(); }

 private:
  struct Files;
  template <class Task>
  void post(std::size_t bytes, Task task);

  const Job& job_;
  std::string mdout_heading_;
  bool started_ = false;
  std::unique_ptr<Files> files_;  ///< belongs to the background thread, which must end first
  Background background_;
};

}  // namespace lilliput::io::amber
