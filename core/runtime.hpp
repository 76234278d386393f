#pragma once

#include <string>

namespace lilliput {

/// Joins the job's ranks and gives each its cores and GPU, and at its end shuts down all that was
/// started. `main` holds the only one.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

/// Starts Kokkos on this rank's GPU or threads, unless that is done. Call it before the first array
/// or kernel. Commands that need neither then work on a login node with no GPU.
void start_back_end();

/// "OpenMP", "CUDA" or "Emulator".
std::string back_end_name();

/// One line for a log, such as "OpenMP, 16 threads, AVX-512". Starts the back end.
std::string describe_back_end();

/// Logs each rank's node, cores and GPU, and warns where they collide. Silent for one rank.
void log_placement();

std::string kokkos_version();
std::string lilliput_version();

}  // namespace lilliput
