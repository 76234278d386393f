#include "io/bench/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/ranks.hpp"
#include "io/files/staged_file.hpp"
#include "platforms/machine.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* built_in_job = R"([model]
vp = 2500.0
shape = [160, 160, 160]
spacing = [10.0, 10.0, 10.0]

[source]
wavelet = "ricker"
frequency = 20.0
delay = 0.08

[survey]
receivers = { first = [0.0, 800.0, 20.0], step = [20.0, 0.0, 0.0], count = 80 }
duration = 1.5
sample_interval = 0.004

[data]
shots = "scaling.sgy"
)";

Words built_in_command(const fs::path& job, const std::string& shots) {
  return {"model", job, "--set",
          "survey.sources={first=[790.0,790.0,790.0],step=[0.5,0.5,0.5],count=" + shots + "}"};
}

std::string replaced(const std::string& text, const char* pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

std::string for_shell(const std::string& word) {
  return "'" + replaced(word, "'", R"('\'')") + "'";
}

bool grows(const Words& job) {
  return std::any_of(job.begin(), job.end(), [](const std::string& word) {
    return word.find("{workers}") != std::string::npos;
  });
}

double time_job(const std::string& prefix, const Words& job, int workers, const fs::path& log) {
  std::string command = prefix + " " + for_shell(fs::canonical("/proc/self/exe"));
  for (const std::string& word : job) {
    command += " " + for_shell(replaced(word, R"(\{workers\})", std::to_string(workers)));
  }
  const Stopwatch clock;
  if (std::system(fmt::format("{} >{} 2>&1", command, for_shell(log)).c_str()) != 0) {
    throw RunError(log, "this command failed: " + command, "this log has its reason");
  }
  return clock.seconds();
}

void put_in_order(std::vector<int>& counts, const char* option) {
  std::sort(counts.begin(), counts.end());
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  if (counts.size() == 1) {
    throw InputError(option, "one count shows no scaling",
                     fmt::format("give several: {} 1,2,4", option));
  }
}

void choose_counts(ScalingOptions& options) {
  if (options.threads.empty() && options.ranks.empty()) {
    for (int count = 1; count < host_threads(); count *= 2) options.threads.push_back(count);
    options.threads.push_back(host_threads());
    options.ranks = options.threads;
  }
  put_in_order(options.threads, "--threads");
  put_in_order(options.ranks, "--ranks");
}

}  // namespace

BenchReport bench_scaling(ScalingOptions options, const fs::path& folder) {
  if (ranks::count() > 1) {
    throw InputError("bench scaling", "it starts its own ranks", "run it without a launcher");
  }
  choose_counts(options);
  const fs::path job_file = folder / "scaling.toml";
  if (options.job.empty()) write_file(job_file, built_in_job);

  std::vector<ScalingSeries> all;
  const std::size_t runs = options.threads.size() + options.ranks.size();
  Progress progress("timing", static_cast<double>(options.job.empty() ? 2 * runs : runs));
  int done = 0;
  for (const bool over_ranks : {false, true}) {
    const std::vector<int>& counts = over_ranks ? options.ranks : options.threads;
    if (counts.empty()) continue;
    const std::vector<Words> jobs =
        !options.job.empty()
            ? std::vector<Words>{options.job}
            : std::vector{built_in_command(job_file, std::to_string(counts.back())),
                          built_in_command(job_file, "{workers}")};
    for (const Words& job : jobs) {
      all.push_back({over_ranks ? "ranks" : "threads", grows(job), {}});
      for (const int count : counts) {
        const std::string prefix =
            over_ranks ? fmt::format("OMP_NUM_THREADS=1 {} -n {}", options.launcher, count)
                       : fmt::format("OMP_NUM_THREADS={}", count);
        all.back().runs.push_back({count, time_job(prefix, job, count, folder / "scaling.log")});
        progress.reach(++done);
      }
    }
  }
  return scaling_report(all);
}

}  // namespace lilliput::io
