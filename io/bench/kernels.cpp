#include "io/bench/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/runtime.hpp"
#include "io/amber/prmtop.hpp"
#include "io/amber/salt_water.hpp"
#include "io/report/json.hpp"
#include "physics/md/benchmark.hpp"
#include "physics/rtm/benchmark.hpp"
#include "platforms/machine.hpp"

namespace lilliput::io {
namespace {

constexpr double giga = 1e9;

void time_seismic_kernels(const KernelBenchOptions& options, std::vector<KernelTiming>& kernels) {
  using rtm::Physics;
  using rtm::Precision;
  rtm::KernelBenchmark benchmark;
  benchmark.size = options.size.value_or(back_end_name() == "CUDA" ? 512 : 384);
  benchmark.order = options.order;
  for (const auto& [physics, precision] : {std::pair{Physics::isotropic, Precision::fp32},
                                           {Physics::isotropic, Precision::fx16},
                                           {Physics::vti, Precision::fp32},
                                           {Physics::tti, Precision::fp32},
                                           {Physics::tti, Precision::fx16}}) {
    benchmark.physics = physics;
    benchmark.precision = precision;
    kernels.push_back(rtm::time_kernel(benchmark));
  }
}

/// Along an edge of the box: enough to overflow a GPU's cache, or three times the 8 MiB that a host
/// may have for each thread.
int waters_to_a_side() {
  constexpr double bytes_per_water = 6000;
  const double wanted = back_end_name() == "CUDA" ? 0 : 60'000.0 * std::min(host_threads(), 32);
  const double fitting = static_cast<double>(free_host_memory()) / 2 / bytes_per_water;
  return std::max(60, static_cast<int>(std::cbrt(std::min(wanted, fitting))));
}

void time_md_kernels(std::vector<KernelTiming>& kernels) {
  const amber::SaltWater water = amber::build_salt_water(waters_to_a_side(), 0);
  const md::System system = amber::parse_prmtop(water.prmtop, "water", {true, false, {}}).system;
  for (const KernelTiming& kernel : md::time_kernels(system, water.state))
    kernels.push_back(kernel);
}

const char* limit_of(const KernelTiming& kernel, const Ceilings& ceilings) {
  return kernel.is_bound_by_memory(ceilings) ? "memory" : "arithmetic";
}

std::string table_of(const std::string& machine, const Ceilings& ceilings,
                     const std::vector<KernelTiming>& kernels) {
  std::string text =
      fmt::format("{}\nceilings: memory {:.4g} GB/s, fp32 {:.5g} Gflop/s", machine,
                  ceilings.bytes_per_second / giga, ceilings.operations_per_second / giga);
  if (const auto transfer = ceilings.transfer_bytes_per_second) {
    text += fmt::format(", GPU to host {:.3g} GB/s", *transfer / giga);
  }
  text += fmt::format("\n\n{:<28}{:<8}{:>10}{:>9}{:>9}{:>8}  {}", "kernel", "item", "Gitems/s",
                      "bytes", "flops", "share", "bound by");
  for (const KernelTiming& kernel : kernels) {
    text += fmt::format("\n{:<28}{:<8}{:>10.4g}{:>9.4g}{:>9.4g}{:>7.0f}%  {}", kernel.name,
                        kernel.item, kernel.items_per_second / giga, kernel.bytes_per_item,
                        kernel.operations_per_item, 100 * kernel.share_of(ceilings),
                        limit_of(kernel, ceilings));
  }
  return text;
}

std::string json_of(const std::string& machine, const Ceilings& ceilings,
                    const std::vector<KernelTiming>& kernels) {
  toml::table limits{{"bytes_per_second", ceilings.bytes_per_second},
                     {"operations_per_second", ceilings.operations_per_second}};
  if (const auto transfer = ceilings.transfer_bytes_per_second) {
    limits.insert("transfer_bytes_per_second", *transfer);
  }
  toml::array rows;
  for (const KernelTiming& kernel : kernels) {
    rows.push_back(toml::table{{"name", kernel.name},
                               {"item", kernel.item},
                               {"items_per_second", kernel.items_per_second},
                               {"bytes_per_item", kernel.bytes_per_item},
                               {"operations_per_item", kernel.operations_per_item},
                               {"share_of_ceiling", kernel.share_of(ceilings)},
                               {"bound_by", limit_of(kernel, ceilings)}});
  }
  return as_json(toml::table{{"machine", machine}, {"ceilings", limits}, {"kernels", rows}});
}

LineChart chart_of(const std::string& machine, const Ceilings& ceilings,
                   const std::vector<KernelTiming>& kernels) {
  const double peak = ceilings.operations_per_second / giga;
  const double ridge = ceilings.operations_per_second / ceilings.bytes_per_second;
  LineChart chart{machine, "flops per byte", "Gflop/s", {Curve{}}};
  chart.logarithmic = true;
  double left = ridge / 10;
  double right = ridge * 10;
  for (const KernelTiming& kernel : kernels) {
    const double x = kernel.operations_per_byte();
    const double y = kernel.items_per_second * kernel.operations_per_item / giga;
    chart.curves.push_back({kernel.name, {x}, {y}, 5});
    left = std::min(left, x / 2);
    right = std::max(right, x * 2);
  }
  chart.curves[0] = {"roofline", {left, ridge, right}, {peak * left / ridge, peak, peak}};
  return chart;
}

/// One for each workload, which is the first word of a kernel's name.
std::vector<Panel> charts_of(const std::string& machine, const Ceilings& ceilings,
                             const std::vector<KernelTiming>& kernels) {
  std::map<std::string, std::vector<KernelTiming>> by_workload;
  for (const KernelTiming& kernel : kernels) {
    by_workload[kernel.name.substr(0, kernel.name.find(' '))].push_back(kernel);
  }
  std::vector<Panel> charts;
  charts.reserve(by_workload.size());
  for (const auto& [workload, own] : by_workload)
    charts.emplace_back(chart_of(machine, ceilings, own));
  return charts;
}

}  // namespace

BenchReport roofline_report(const std::string& machine, const Ceilings& ceilings,
                            const std::vector<KernelTiming>& kernels) {
  return {"roofline", table_of(machine, ceilings, kernels), json_of(machine, ceilings, kernels),
          charts_of(machine, ceilings, kernels)};
}

BenchReport bench_kernels(const KernelBenchOptions& options) {
  const Ceilings ceilings = measure_ceilings();
  std::vector<KernelTiming> kernels;
  if (options.workload != "md") time_seismic_kernels(options, kernels);
  if (options.workload != "rtm") time_md_kernels(kernels);
  return roofline_report(describe_back_end(), ceilings, kernels);
}

}  // namespace lilliput::io
