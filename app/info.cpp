#include "app/commands.hpp"
#include "core/log.hpp"
#include "io/report/build_report.hpp"

namespace lilliput::app {

void add_info(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "info", "Tell the back end, vector unit, byte order, ABI, devices and library versions");
  const CLI::Option* json = command->add_flag("--json", "Print JSON");
  command->footer("Example:\n  lilliput info --json");
  command->callback(
      [json] { log_line(*json ? io::build_report_as_json() : io::build_report_as_text()); });
}

}  // namespace lilliput::app
