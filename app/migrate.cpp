#include "app/commands.hpp"
#include "app/seismic_options.hpp"

namespace lilliput::app {

void add_migrate(CLI::App& program) {
  CLI::App* command =
      program.add_subcommand("migrate", "Migrate shot gathers into a depth image, in reverse time");
  command->footer(
      "Examples:\n"
      "  lilliput migrate job.toml\n"
      "  lilliput migrate job.toml --set model.vp=smooth.sgy --set image.output=image.sgy\n"
      "`lilliput demo rtm` leaves a job file to start from.");
  run_job_file(*command, io::run_migration);
}

}  // namespace lilliput::app
