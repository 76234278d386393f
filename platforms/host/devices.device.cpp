#include "platforms/kokkos.hpp"
#include "platforms/machine.hpp"
#include "platforms/side_by_side.hpp"

namespace lilliput {

std::vector<Gpu> find_gpus() { return {}; }
std::string cuda_version() { return {}; }
std::int64_t free_device_memory() { return free_host_memory(); }
void use_one_cache_split(bool /*one*/) {}
int device_in_use() { return 0; }
void use_device(int /*device*/) {}
int parallel_units() { return works_alone() ? 1 : Exec().concurrency(); }

}  // namespace lilliput
