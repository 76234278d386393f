#include "platforms/machine.hpp"

#include <fftw3.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>

#include "platforms/pack.hpp"

#if defined(__powerpc64__)
#include <sys/auxv.h>
#endif

namespace lilliput {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kibibyte = 1024;

/// The number after the word `key` in a file of the kernel's, or its first one if `key` is empty.
std::int64_t kernel_number(const std::filesystem::path& path, const std::string& key,
                           std::int64_t otherwise) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number ? number : otherwise;
}

/// Batch systems limit memory through the job's control group or one of its ancestors. Cached file
/// pages give way, so only anonymous ones count as used.
std::int64_t room_in_control_groups() {
  std::int64_t room = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.rfind("0::", 0) == 0;
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = root + line.substr(line.find(":/") + 1);
    for (; group.native().size() >= root.size(); group = group.parent_path()) {
      const auto limit =
          kernel_number(group / (unified ? "memory.max" : "memory.limit_in_bytes"), "", unlimited);
      const auto used = kernel_number(group / "memory.stat", unified ? "anon" : "total_rss", 0);
      room = std::min(room, limit - used);
    }
  }
  return room;
}

/// Others limit the address space, as `ulimit -v` does.
std::int64_t room_in_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur > unlimited) return unlimited;
  return static_cast<std::int64_t>(limit.rlim_cur) -
         kernel_number("/proc/self/status", "VmSize:", 0) * kibibyte;
}

}  // namespace

Cpu describe_cpu() {
  Cpu cpu;
  cpu.vector_unit = cpu.best_vector_unit = isa::name;
  cpu.lanes = lanes;
#if defined(__x86_64__)
  cpu.architecture = "x86-64";
  cpu.abi = "System V";
#if defined(__AVX512BW__)
  cpu.isa_level = "x86-64-v4";
#elif defined(__AVX2__)
  cpu.isa_level = "x86-64-v3";
#else
  cpu.isa_level = "x86-64";
#endif
  if (__builtin_cpu_supports("avx2")) cpu.best_vector_unit = "AVX2";
  if (__builtin_cpu_supports("avx512bw")) cpu.best_vector_unit = "AVX-512";
#elif defined(__powerpc64__)
  cpu.architecture = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "ppc64le" : "ppc64";
  cpu.abi = "ELFv" + std::to_string(_CALL_ELF);
#if defined(_ARCH_PWR10)
  cpu.isa_level = "Power ISA 3.1 (POWER10)";
#elif defined(_ARCH_PWR9)
  cpu.isa_level = "Power ISA 3.0 (POWER9)";
#else
  cpu.isa_level = "Power ISA 2.07 (POWER8)";
#endif
  if ((getauxval(AT_HWCAP) & PPC_FEATURE_HAS_VSX) != 0) cpu.best_vector_unit = "VSX";
#else
  cpu.architecture = cpu.abi = cpu.isa_level = "unknown";
#endif
  return cpu;
}

std::string fftw_version_text() { return fftw_version; }

int host_threads() { return omp_get_max_threads(); }

void prefer_huge_pages(void* first, std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, first, size) != nullptr) {
    madvise(first, size - size % huge_page, MADV_HUGEPAGE);
  }
}

std::int64_t free_host_memory() {
  const auto available = kernel_number("/proc/meminfo", "MemAvailable:", unlimited / kibibyte);
  return std::max<std::int64_t>(
      0, std::min({available * kibibyte, room_in_control_groups(), room_in_address_space()}));
}

}  // namespace lilliput
