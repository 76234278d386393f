#include "app/commands.hpp"
#include "app/seismic_options.hpp"

namespace lilliput::app {

void add_model(CLI::App& program) {
  CLI::App* command = program.add_subcommand("model", "Model a survey and write its shot gathers");
  command->footer(
      "Examples:\n"
      "  lilliput model job.toml\n"
      "  lilliput model job.toml --set source.frequency=20 --dry-run\n"
      "`lilliput demo rtm` leaves a job file to start from.");
  run_job_file(*command, io::run_modelling);
}

}  // namespace lilliput::app
