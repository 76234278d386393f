#include "core/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "platforms/cores.hpp"
#include "platforms/machine.hpp"

namespace lilliput {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

std::vector<std::string> gather_text(const Group& group, const std::string& text) {
  return group.gather_bytes(text.data(), text.size());
}

/// The ranks of the node that have the same thing as this one: its place among them, and their
/// number.
std::pair<int, int> among_sharers(const Group& node, const std::string& thing) {
  const std::vector<std::string> all = gather_text(node, thing);
  return {std::count(all.begin(), all.begin() + node.index(), thing),
          std::count(all.begin(), all.end(), thing)};
}

void take_cores(const Group& node, std::vector<int>& cpus) {
  const auto [index, sharers] = among_sharers(node, format_cpus(cpus));
  if (!is_set("OMP_NUM_THREADS")) {
    set_host_threads(std::max(1, static_cast<int>(cpus.size()) / sharers));
  }
  if (sharers == 1 || is_set("OMP_PLACES") || is_set("OMP_PROC_BIND")) return;
  cpus = share_of_cpus(cpus, index, sharers);
  bind_to_cpus(cpus);
}

/// Keeps the first rank's warning of this kind, if any has one.
void pool_warning(const Group& world, const std::string& own, Placement& placement) {
  for (const std::string& warning : gather_text(world, own)) {
    if (!warning.empty()) return placement.warnings.push_back(warning);
  }
}

}  // namespace

Placement place_ranks(const Group& world) {
  const Group node = world.on_this_node();
  std::vector<int> cpus = allowed_cpus();
  take_cores(node, cpus);

  Placement placement;
  const int threads = host_threads();
  std::string line = fmt::format("rank {}: {}, {} thread{} on CPUs {}", world.index(), node_name(),
                                 threads, threads == 1 ? "" : "s", format_cpus(cpus));
  const int crowd = threads * among_sharers(node, format_cpus(cpus)).second;
  pool_warning(
      world,
      crowd <= static_cast<int>(cpus.size())
          ? ""
          : fmt::format("{} threads share CPUs {} of {}; start fewer ranks or threads, or give "
                        "each rank more cores (mpirun --map-by slot:PE=N, srun -c N)",
                        crowd, format_cpus(cpus), node_name()),
      placement);

  const std::vector<Gpu> gpus = find_gpus();
  std::string identity;
  if (!gpus.empty()) {
    placement.gpu = node.index() % static_cast<int>(gpus.size());
    identity = gpus[placement.gpu].identity;
    line += fmt::format(", GPU {} ({})", placement.gpu, gpus[placement.gpu].name);
  }
  const int sharers = among_sharers(node, identity).second;
  pool_warning(world,
               identity.empty() || sharers == 1
                   ? ""
                   : fmt::format("{} ranks share a GPU of {}; one rank to a GPU is usually fastest",
                                 sharers, node_name()),
               placement);
  placement.lines = gather_text(world, line);
  return placement;
}

std::vector<int> share_of_cpus(const std::vector<int>& cpus, int index, int count) {
  const std::ptrdiff_t each = static_cast<std::ptrdiff_t>(cpus.size()) / count;
  if (each == 0) return cpus;
  return {cpus.begin() + index * each, cpus.begin() + (index + 1) * each};
}

std::string format_cpus(std::vector<int> cpus) {
  std::sort(cpus.begin(), cpus.end());
  std::string text;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", cpus[first]);
    if (last > first) text += fmt::format("-{}", cpus[last]);
  }
  return text;
}

}  // namespace lilliput
