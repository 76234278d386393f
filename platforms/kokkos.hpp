// Kokkos as this project uses it, from 3.4 to 5. Their differences end here.
#pragma once

#include <Kokkos_Core.hpp>
#include <mutex>
#include <string>

#include "platforms/math.hpp"
#include "platforms/profiler.hpp"
#include "platforms/spin.hpp"

namespace lilliput {

/// Where kernels run, in order: a CUDA stream, or the host's threads.
using Exec = Kokkos::DefaultExecutionSpace;
using DeviceSpace = Exec::memory_space;

#if defined(KOKKOS_ENABLE_CUDA)
inline constexpr bool on_gpu = true;
/// Host memory that copies can reach without waiting, and that kernels can write.
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#else
inline constexpr bool on_gpu = false;
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Kokkos launches each of a GPU's kernels under a mutex. Threads that work side by side hold this
/// first, so that they never sleep on that.
template <class Kernel>
std::unique_lock<SpinLock> turn_to_launch() {
  static SpinLock launching;
  return on_gpu ? std::unique_lock(launching) : std::unique_lock<SpinLock>();
}

/// The kernel's captures go as its arguments. Kokkos would send more than 512 bytes of them through
/// constant memory, which waits for the host and so cannot be part of a graph.
template <class Policy, class Kernel>
void launch_kernel(const std::string& label, const Policy& policy, const Kernel& kernel) {
  using namespace Kokkos::Experimental;
  const ProfilerRange range(label);
  const auto turn = turn_to_launch<Kernel>();
  Kokkos::parallel_for(label, require(policy, WorkItemProperty::HintLightWeight), kernel);
}

inline void initialize_kokkos(int device) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(device).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = device;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

}  // namespace lilliput
