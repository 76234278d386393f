#include <fmt/format.h>

#include <exception>
#include <new>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/ranks.hpp"
#include "core/runtime.hpp"
#include "core/stop_request.hpp"

namespace lilliput::app {
namespace {

enum Status { done = 0, failed = 1, bad_input = 2, stopped = 3 };

struct Ending {
  Status status;
  std::string message;
};

/// Under a launcher every rank takes part in a job; the other commands are the first rank's alone.
void keep_only_jobs(CLI::App& program) {
  for (CLI::App* command : program.get_subcommands({})) {
    const std::string& name = command->get_name();
    if (name != "model" && name != "migrate" && name != "md") command->callback({});
  }
}

Ending run(int argc, char** argv) {
  CLI::App program("Seismic reverse time migration and Amber-compatible molecular dynamics",
                   "lilliput");
  try {
    program.set_version_flag("--version", "lilliput " + lilliput_version());
    program.require_subcommand(1);
    for (const auto add :
         {add_model, add_migrate, add_md, add_demo, add_plot, add_inspect, add_bench, add_info}) {
      add(program);
    }
    if (ranks::index() != 0) keep_only_jobs(program);
    program.parse(argc, argv);
    return {done, ""};
  } catch (const CLI::Success& request) {
    if (ranks::index() == 0) program.exit(request);
    return {done, ""};
  } catch (const CLI::ParseError& error) {
    return {bad_input, InputError("command line", error.what(), "see lilliput --help").what()};
  } catch (const Stopped& stop) {
    return {stopped, stop.what()};
  } catch (const InputError& error) {
    return {bad_input, error.what()};
  } catch (const RunError& error) {
    return {failed, error.what()};
  } catch (const std::bad_alloc&) {
    return {failed, RunError("lilliput", "out of memory",
                             "ask for more memory; --dry-run tells what the job needs")
                        .what()};
  } catch (const std::exception& error) {
    return {failed, fmt::format("lilliput: error: {}", error.what())};
  }
}

}  // namespace
}  // namespace lilliput::app

// NOLINTNEXTLINE(bugprone-exception-escape): `run` reports every error that a job can raise.
int main(int argc, char** argv) {
  using namespace lilliput;
  const Runtime runtime;
  const auto [status, message] = app::run(argc, argv);
  log_status("");
  return ranks::agree_on_ending(status, message, status == app::failed || status == app::bad_input);
}
