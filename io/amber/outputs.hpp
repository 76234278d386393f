// The files that a run writes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/background.hpp"
#include "io/amber/job.hpp"
#include "physics/md/report.hpp"

namespace lilliput::io::amber {

enum class Log { mdout, mden, dumpave, remlog, logfile };

/// Each call returns at once; the background thread wraps, formats and writes, in the order of the
/// calls. A failure to write surfaces in a later one. Until `open`, they do nothing.
class Outputs {
 public:
  /// All of a program's outputs must share one thread, for netcdf-c's sake.
  Outputs(const Job& job, Background& background);
  /// Waits until all is written.
  ~Outputs();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  /// Adds to the files as they are.
  void open();

  void add(Log log, std::string text);
  void replace_mdinfo(std::string text);
  /// `temperature` is a replica's present target.
  void add_frame(md::Frame frame, std::optional<double> temperature = {});
  void write_restart(long step, md::State state, std::optional<double> temperature = {});
  /// Waits until all is written.
  void finish() { background_.finish(); }

 private:
  struct Files;

  const Job& job_;
  Background& background_;
  std::unique_ptr<Files> files_;
};

}  // namespace lilliput::io::amber
