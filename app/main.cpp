#include <fmt/core.h>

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

Status report(Status status, const std::exception& error) {
  log_status("");
  fmt::print(stderr, "{}\n", error.what());
  return status;
}

Status run(int argc, char** argv) {
  CLI::App program("Seismic reverse time migration and Amber-compatible molecular dynamics",
                   "lilliput");
  try {
    program.set_version_flag("--version", "lilliput " + lilliput_version());
    program.require_subcommand(1);
    for (const auto add :
         {add_model, add_migrate, add_md, add_demo, add_plot, add_inspect, add_info}) {
      add(program);
    }
    program.parse(argc, argv);
    return done;
  } catch (const CLI::Success& request) {
    program.exit(request);
    return done;
  } catch (const CLI::ParseError& error) {
    return report(bad_input, InputError("command line", error.what(), "see lilliput --help"));
  } catch (const Stopped& stop) {
    return report(stopped, stop);
  } catch (const InputError& error) {
    return report(bad_input, error);
  } catch (const RunError& error) {
    return report(failed, error);
  } catch (const std::bad_alloc&) {
    return report(failed, RunError("lilliput", "out of memory",
                                   "ask for more memory; --dry-run tells what the job needs"));
  } catch (const std::exception& error) {
    return report(failed, std::runtime_error(fmt::format("lilliput: error: {}", error.what())));
  }
}

}  // namespace
}  // namespace lilliput::app

// NOLINTNEXTLINE(bugprone-exception-escape): `run` reports every error that a job can raise.
int main(int argc, char** argv) {
  using namespace lilliput;
  const Runtime runtime;
  if (ranks::index() != 0) return app::done;
  if (ranks::count() > 1)
    log_warning("only the first rank works: jobs are not divided among ranks");
  return app::run(argc, argv);
}
