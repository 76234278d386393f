// The options that `model` and `migrate` share.
#pragma once

#include <CLI/CLI.hpp>

#include "app/batch_options.hpp"
#include "io/seismic/jobs.hpp"

namespace lilliput::app {

inline void run_job_file(CLI::App& command, void (*run)(const io::JobRequest&)) {
  const CLI::Option* job = command.add_option("job", "The job file, in TOML")->required();
  const CLI::Option* settings =
      command.add_option("--set", "Override a key of the job; repeatable")
          ->type_name("SECTION.KEY=VALUE")
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  const BatchOptions batch(command);
  command.callback([=] {
    batch.listen();
    run({job->results().front(), settings->results(), batch.dry_run(), batch.resume(),
         Group::world()});
  });
}

}  // namespace lilliput::app
