#include "platforms/kokkos.hpp"
#include "platforms/machine.hpp"

namespace lilliput {

std::vector<Gpu> find_gpus() { return {}; }
std::string cuda_version() { return {}; }
std::int64_t free_device_memory() { return free_host_memory(); }
void use_one_cache_split(bool /*one*/) {}
int parallel_units() { return Exec().concurrency(); }

}  // namespace lilliput
