#include <memory>

#include "app/commands.hpp"
#include "core/log.hpp"
#include "io/bench/kernels.hpp"
#include "io/bench/scaling.hpp"
#include "io/bench/shot.hpp"

namespace lilliput::app {
namespace {

struct Arguments {
  io::KernelBenchOptions kernels;
  io::ScalingOptions scaling;
  rtm::KernelBenchmark shot;
  std::string folder = "lilliput-bench";
  bool json = false;
};

CLI::App* add_scaling(CLI::App& bench, io::ScalingOptions& options) {
  CLI::App* command = bench.add_subcommand(
      "scaling", "Time a job on several numbers of threads and ranks, and fit Amdahl's law");
  for (const auto& [name, counts] :
       {std::pair{"--threads", &options.threads}, {"--ranks", &options.ranks}}) {
    command->add_option(name, *counts, "The counts to try")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("N,N,...")
        ->check(CLI::PositiveNumber);
  }
  command->add_option("--launcher", options.launcher, "Takes -n N")->capture_default_str();
  command->add_option("job", options.job,
                      "After --, a lilliput command; {workers} in it makes the scaling weak");
  command->footer(
      "Examples:\n"
      "  lilliput bench scaling\n"
      "  lilliput bench scaling --threads 1,4,16 -- md -O -i short.in -p prmtop -c inpcrd");
  return command;
}

CLI::App* add_shot(CLI::App& bench, rtm::KernelBenchmark& shot) {
  CLI::App* command = bench.add_subcommand(
      "shot", "Time the steps of one shot, with its absorbing layers, shared among all ranks");
  command->add_option("--size", shot.size, "Cells along each axis")
      ->capture_default_str()
      ->check(CLI::Range(16, 16384));
  command->add_flag_callback(
      "--tti", [&shot] { shot.physics = rtm::Physics::tti; }, "Not isotropic");
  command->footer("Example:\n  mpirun -n 16 lilliput bench shot --size 644");
  command->callback([&shot] { io::bench_shot(shot, Group::world()); });
  return command;
}

}  // namespace

void add_bench(CLI::App& program) {
  const auto arguments = std::make_shared<Arguments>();
  io::KernelBenchOptions& kernels = arguments->kernels;
  CLI::App* command =
      program.add_subcommand("bench", "Time the kernels against this machine's measured ceilings");
  CLI::App* scaling = add_scaling(*command, arguments->scaling);
  CLI::App* shot = add_shot(*command, arguments->shot);
  command->add_option("workload", kernels.workload, "Both, if neither is named")
      ->check(CLI::IsMember({"rtm", "md"}));
  command->add_option("--size", kernels.size, "Cells along each axis of the seismic cube")
      ->check(CLI::Range(16, 4096));
  command->add_option("--order", kernels.order, "Of the stencil")->capture_default_str();
  for (CLI::App* each : {command, scaling}) {
    each->add_option("-o,--output", arguments->folder, "The folder for the JSON and the picture")
        ->capture_default_str();
    each->add_flag("--json", arguments->json, "Print JSON in place of the table");
  }
  command->footer("Examples:\n  lilliput bench\n  lilliput bench rtm --size 1024 --json");
  command->callback([arguments, scaling, shot] {
    if (*shot) return;
    const std::filesystem::path folder = io::report_folder(arguments->folder);
    set_log_quiet(arguments->json || !*scaling);
    const io::BenchReport report = *scaling ? io::bench_scaling(arguments->scaling, folder)
                                            : io::bench_kernels(arguments->kernels);
    set_log_quiet(false);
    io::publish(report, folder, arguments->json);
  });
}

}  // namespace lilliput::app
