// The options that every long job takes.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "core/stop_request.hpp"

namespace lilliput::app {

class BatchOptions {
 public:
  explicit BatchOptions(CLI::App& command)
      : dry_run_(command.add_flag("--dry-run", "Check the inputs, print the plan, write nothing")),
        max_time_(command.add_option("--max-time", "Stop in good order before this time is up")
                      ->type_name("SECONDS")
                      ->check(CLI::Range(0.0, 1e9).description(""))),
        resume_(command.add_flag("--resume", "Go on from the last checkpoint, if there is one")) {}

  [[nodiscard]] bool dry_run() const { return static_cast<bool>(*dry_run_); }
  [[nodiscard]] bool resume() const { return static_cast<bool>(*resume_); }
  /// From now on, signals and --max-time ask the job to stop.
  void listen() const {
    listen_for_stop(*max_time_ ? std::optional(max_time_->as<double>()) : std::nullopt);
  }

 private:
  const CLI::Option* dry_run_;
  const CLI::Option* max_time_;
  const CLI::Option* resume_;
};

}  // namespace lilliput::app
