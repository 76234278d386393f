#include "io/report/build_report.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <netcdf.h>
#include <png.h>

#include "core/log.hpp"
#include "core/ranks.hpp"
#include "core/runtime.hpp"
#include "io/report/json.hpp"
#include "platforms/byte_order.hpp"
#include "platforms/machine.hpp"

namespace lilliput::io {
namespace {

constexpr const char* byte_order_name =
    native_byte_order == ByteOrder::little ? "little-endian" : "big-endian";

#if defined(__clang__)
constexpr const char* compiler = "Clang " __clang_version__;
#else
constexpr const char* compiler = "GCC " __VERSION__;
#endif

std::vector<std::pair<std::string, std::string>> libraries() {
  const std::string netcdf = nc_inq_libvers();
  std::vector<std::pair<std::string, std::string>> versions = {
      {"Kokkos", kokkos_version()},
      {"MPI", ranks::library_version()},
      {"HDF5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)},
      {"NetCDF", netcdf.substr(0, netcdf.find(' '))},
      {"FFTW", fftw_version_text()},
      {"libpng", PNG_LIBPNG_VER_STRING}};
  if (!cuda_version().empty()) versions.emplace_back("CUDA", cuda_version());
  return versions;
}

}  // namespace

std::string build_report_as_text() {
  const Cpu cpu = describe_cpu();
  std::string text = "Lilliput " + lilliput_version();
  const auto add = [&](std::string_view name, const std::string& value) {
    text += fmt::format("\n  {:<14}{}", name, value);
  };
  add("back end", back_end_name());
  add("CPU", fmt::format("{}, built for {}", cpu.architecture, cpu.isa_level));
  add("vector unit", fmt::format("{}, {} x fp32 (this CPU has {})", cpu.vector_unit, cpu.lanes,
                                 cpu.best_vector_unit));
  add("threads", std::to_string(host_threads()));
  add("byte order", byte_order_name);
  add("ABI", cpu.abi);
  const std::vector<Gpu> gpus = find_gpus();
  for (const Gpu& gpu : gpus) {
    add("GPU", fmt::format("{}, sm_{}, {} multiprocessors, {}", gpu.name, gpu.compute_capability,
                           gpu.multiprocessors, format_bytes(gpu.memory_bytes)));
  }
  if (gpus.empty()) add("GPU", cuda_version().empty() ? "not used by this build" : "none found");
  add("compiler", compiler);
  for (const auto& [name, version] : libraries()) add(name, version);
  return text;
}

std::string build_report_as_json() {
  const Cpu cpu = describe_cpu();
  toml::array devices;
  for (const Gpu& gpu : find_gpus()) {
    devices.push_back(toml::table{{"name", gpu.name},
                                  {"compute_capability", gpu.compute_capability},
                                  {"multiprocessors", gpu.multiprocessors},
                                  {"memory_bytes", gpu.memory_bytes}});
  }
  toml::table versions;
  for (const auto& [name, version] : libraries()) versions.insert(name, version);
  const toml::table report{{"version", lilliput_version()},
                           {"back_end", back_end_name()},
                           {"architecture", cpu.architecture},
                           {"isa_level", cpu.isa_level},
                           {"vector_unit", cpu.vector_unit},
                           {"best_vector_unit", cpu.best_vector_unit},
                           {"lanes", cpu.lanes},
                           {"threads", host_threads()},
                           {"byte_order", byte_order_name},
                           {"abi", cpu.abi},
                           {"compiler", compiler},
                           {"devices", devices},
                           {"libraries", versions}};
  return as_json(report);
}

}  // namespace lilliput::io
