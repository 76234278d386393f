#include "platforms/cuda/check.hpp"
#include "platforms/machine.hpp"

namespace lilliput {

std::vector<Gpu> find_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<Gpu> gpus;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "describe a GPU");
    gpus.push_back({properties.name,
                    std::string(properties.uuid.bytes, sizeof properties.uuid.bytes),
                    10 * properties.major + properties.minor, properties.multiProcessorCount,
                    static_cast<std::int64_t>(properties.totalGlobalMem)});
  }
  return gpus;
}

std::string cuda_version() {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

std::int64_t free_device_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure the GPU's memory");
  return static_cast<std::int64_t>(free);
}

void use_one_cache_split(bool one) {
  check(cudaDeviceSetCacheConfig(one ? cudaFuncCachePreferShared : cudaFuncCachePreferNone),
        "split its cache");
}

int device_in_use() {
  int device = 0;
  check(cudaGetDevice(&device), "name the GPU in use");
  return device;
}

void use_device(int device) { check(cudaSetDevice(device), "choose a GPU"); }

int parallel_units() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device_in_use()),
        "describe a GPU");
  return count;
}

}  // namespace lilliput
