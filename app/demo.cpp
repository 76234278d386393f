#include "io/seismic/demo.hpp"

#include "app/commands.hpp"
#include "io/amber/demo.hpp"
#include "io/files/demo_folder.hpp"

namespace lilliput::app {

void add_demo(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "demo", "Run a built-in problem, and leave its inputs, results and pictures in a folder");
  const CLI::Option* workload = command->add_option("workload", "Both, if neither is named")
                                    ->check(CLI::IsMember({"rtm", "md"}));
  const CLI::Option* output = command->add_option("-o,--output", "Gets a folder for each demo")
                                  ->type_name("FOLDER")
                                  ->default_str("lilliput-demo");
  command->footer("Examples:\n  lilliput demo\n  lilliput demo rtm -o first-look");
  command->callback([=] {
    const std::filesystem::path folder = output->as<std::string>();
    const auto wanted = [&](const char* name) {
      return !*workload || workload->results()[0] == name;
    };
    if (wanted("rtm")) io::run_seismic_demo(io::demo_folder(folder / "rtm"));
    if (wanted("md")) io::amber::run_demo(io::demo_folder(folder / "md"));
  });
}

}  // namespace lilliput::app
