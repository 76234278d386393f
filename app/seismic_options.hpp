// The options that `model` and `migrate` share.
#pragma once

#include <CLI/CLI.hpp>

#include "core/error.hpp"
#include "io/seismic/jobs.hpp"

namespace lilliput::app {

inline void run_job_file(CLI::App& command, void (*run)(const io::JobRequest&)) {
  const CLI::Option* job = command.add_option("job", "The job file, in TOML")->required();
  const CLI::Option* settings =
      command.add_option("--set", "Override a key of the job; repeatable")
          ->type_name("SECTION.KEY=VALUE")
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  const CLI::Option* dry_run =
      command.add_flag("--dry-run", "Check the inputs and print the plan, but write nothing");
  const CLI::Option* max_time = command.add_option("--max-time")->group("");
  const CLI::Option* resume = command.add_flag("--resume")->group("");
  command.callback([=] {
    if (*max_time || *resume) {
      throw InputError{*resume ? "--resume" : "--max-time",
                       "this version cannot stop and resume a seismic job",
                       "divide the shots among several jobs with data.records"};
    }
    run({job->results().front(), settings->results(), static_cast<bool>(*dry_run)});
  });
}

}  // namespace lilliput::app
