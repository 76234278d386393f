#include "app/commands.hpp"
#include "core/log.hpp"
#include "io/segy/summary.hpp"

namespace lilliput::app {

void add_inspect(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "inspect", "Summarise the format, geometry and values of SEG-Y or Seismic Unix files");
  const CLI::Option* files = command->add_option("files", "One or more files")
                                 ->expected(1, -1)
                                 ->take_all()
                                 ->allow_extra_args()
                                 ->required();
  const CLI::Option* text = command->add_flag("--text", "Print the text header too");
  command->footer("Example:\n  lilliput inspect --text shots.sgy");
  command->callback([=] {
    for (const std::string& file : files->results()) {
      log_line(io::segy::summarise(file, static_cast<bool>(*text)));
    }
  });
}

}  // namespace lilliput::app
