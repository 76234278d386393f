#include "platforms/cores.hpp"

#include <omp.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

namespace lilliput {
namespace {

int first_sibling(int cpu) {
  std::ifstream("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                "/topology/thread_siblings_list") >>
      cpu;
  return cpu;
}

}  // namespace

std::vector<int> allowed_cpus() {
  // With OMP_PROC_BIND the main thread is bound already, and OpenMP's places hold the whole set.
  std::set<std::pair<int, int>> by_core;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    for (const int cpu : cpus) by_core.emplace(first_sibling(cpu), cpu);
  }
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) == 0) {
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &set)) by_core.emplace(first_sibling(cpu), cpu);
    }
  }
  std::vector<int> cpus(by_core.size());
  std::transform(by_core.begin(), by_core.end(), cpus.begin(),
                 [](auto pair) { return pair.second; });
  return cpus;
}

void bind_to_cpus(const std::vector<int>& cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus) CPU_SET(cpu, &set);
  sched_setaffinity(0, sizeof set, &set);
}

int own_cache_bytes() {
  static const int cores = [] {
    std::set<int> firsts;
    for (const int cpu : allowed_cpus()) firsts.insert(first_sibling(cpu));
    return std::max(static_cast<int>(firsts.size()), 1);
  }();
  constexpr int of_power8 = 512 * 1024;  // stands in where the system does not tell
  static const int of_core = static_cast<int>(sysconf(_SC_LEVEL2_CACHE_SIZE));
  return (of_core > 0 ? of_core : of_power8) / std::clamp(omp_get_max_threads() / cores, 1, 8);
}

void set_host_threads(int threads) { omp_set_num_threads(threads); }

std::string node_name() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

}  // namespace lilliput
