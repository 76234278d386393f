// What this program was built for, and what it finds at run time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lilliput {

struct Cpu {
  std::string architecture;  ///< "x86-64" or "ppc64le"
  std::string isa_level;     ///< that the build assumes
  std::string abi;
  std::string vector_unit;  ///< that the pack uses
  int lanes = 1;
  std::string best_vector_unit;  ///< that this CPU has
};

struct Gpu {
  std::string name;
  std::string identity;        ///< the same in every process, whichever GPUs it is shown
  int compute_capability = 0;  ///< 90 for 9.0
  int multiprocessors = 0;
  std::int64_t memory_bytes = 0;
};

Cpu describe_cpu();

/// Empty for a host build, and where there is no driver.
std::vector<Gpu> find_gpus();

/// As "13.0"; empty for a host build.
std::string cuda_version();

std::string fftw_version_text();

/// As OMP_NUM_THREADS sets it, or else the cores that this process may use.
int host_threads();

/// Bytes that this process may still take, within any limit of its control group or its shell.
std::int64_t free_host_memory();

/// Asks for huge pages under large, untouched host memory: fewer faults and fewer TLB misses.
void prefer_huge_pages(void* first, std::size_t size);

/// Each host thread has its own choice of GPU. A host build has none.
int device_in_use();
void use_device(int device);

/// Bytes that kernels may still take: those of the GPU in use, or of the host.
std::int64_t free_device_memory();

/// How many blocks or threads run side by side at the least: multiprocessors, or host threads.
int parallel_units();

/// Kernels that split a multiprocessor's memory differently between cache and shared memory cannot
/// run on it together. This gives all later kernels one split, with the least cache; or frees them.
void use_one_cache_split(bool one);

}  // namespace lilliput
