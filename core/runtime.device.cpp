#include "core/runtime.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/placement.hpp"
#include "core/ranks.hpp"
#include "platforms/kokkos.hpp"
#include "platforms/machine.hpp"

namespace lilliput {
namespace {

Placement placement;

int own_gpu() {
  if (find_gpus().empty()) {
    throw RunError("lilliput", "this is the CUDA build, and no GPU or no recent driver is here",
                   "run it on a GPU node, or use the build of a host preset such as `default`");
  }
  return placement.gpu;
}

}  // namespace

Runtime::Runtime() {
  ranks::start();
  if (ranks::count() > 1) placement = place_ranks(Group::world());
}

Runtime::~Runtime() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
  ranks::finish();
}

void start_back_end() {
  if (!Kokkos::is_initialized()) initialize_kokkos(on_gpu ? own_gpu() : 0);
}

std::string back_end_name() { return LILLIPUT_BACK_END; }

std::string describe_back_end() {
  start_back_end();
  if (on_gpu) return fmt::format("CUDA {}, {}", cuda_version(), find_gpus()[own_gpu()].name);
  const Cpu cpu = describe_cpu();
  const int threads = parallel_units();
  std::string text = fmt::format("{}, {} thread{}, {}", back_end_name(), threads,
                                 threads == 1 ? "" : "s", cpu.vector_unit);
  if (cpu.vector_unit != cpu.best_vector_unit) {
    text += fmt::format(" (a build for this CPU's {} would be faster)", cpu.best_vector_unit);
  }
  return text;
}

void log_placement() {
  for (const std::string& line : placement.lines) log_line(line);
  for (const std::string& warning : placement.warnings) log_warning(warning);
}

std::string kokkos_version() {
  return fmt::format("{}.{}.{}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100,
                     KOKKOS_VERSION % 100);
}

std::string lilliput_version() { return LILLIPUT_VERSION; }

}  // namespace lilliput
