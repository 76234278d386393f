#include "io/amber/output_checks.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io::amber {
namespace {

namespace fs = std::filesystem;

struct Use {
  std::string role;
  std::string path;
};

std::vector<Use> inputs_of(const Job& job) {
  const Request& request = job.request;
  std::vector<Use> inputs{
      {"mdin", request.mdin}, {"prmtop", request.prmtop}, {"inpcrd", request.inpcrd}};
  if (job.mdin.position_restraints.wanted) inputs.push_back({"reference", request.refc});
  if (const std::string& file = job.mdin.geometric_restraints.file; !file.empty()) {
    inputs.push_back({"DISANG file", file});
  }
  return inputs;
}

/// Those that an earlier run left, and this one would write again.
void add_numbered_restarts(const Job& job, std::vector<Use>& outputs) {
  const long interval = job.mdin.intervals().restart;
  const long last = job.mdin.minimise ? job.mdin.minimisation.max_cycles : job.mdin.dynamics.steps;
  const fs::path restart = fs::absolute(job.request.restrt);
  const std::string stem = restart.filename().string() + "_";
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(restart.parent_path(), unreadable)) {
    const std::string name = entry.path().filename().string();
    const auto step = starts_with(name, stem) ? parse_integer(name.substr(stem.size())) : 0;
    if (step && *step > 0 && *step <= last && *step % interval == 0) {
      outputs.push_back({"numbered restart", numbered_restart(job.request, *step)});
    }
  }
}

std::vector<Use> outputs_of(const Job& job) {
  const Request& request = job.request;
  std::vector<Use> outputs{{"restart", request.restrt}, {"mdinfo", request.mdinfo}};
  if (request.mdout != "stdout") outputs.insert(outputs.begin(), {"mdout", request.mdout});
  for (const TrajectoryLayout& layout : trajectories_of(job)) {
    outputs.push_back({"trajectory of " + layout.contents[0], layout.path});
  }
  if (job.mdin.intervals().energy_file > 0) outputs.push_back({"mden", request.mden});
  if (job.mdin.intervals().restraints > 0) {
    outputs.push_back({"DUMPAVE file", job.mdin.geometric_restraints.value_file});
  }
  if (!request.logfile.empty()) outputs.push_back({"logfile", request.logfile});
  if (job.mdin.forms.numbered_restarts) add_numbered_restarts(job, outputs);
  return outputs;
}

}  // namespace

void check_outputs(const Job& job) {
  const Request& request = job.request;
  std::vector<Use> taken = inputs_of(job);
  for (const Use& output : outputs_of(job)) {
    require_writable(output.path);
    if (fs::is_other(output.path)) continue;  // such as /dev/null
    for (const Use& other : taken) {
      const bool continues = output.role == "restart" && other.role == "inpcrd";
      if (continues || !same_file(output.path, other.path)) continue;
      throw InputError{output.path,
                       fmt::format("this is both the {} and the {}", other.role, output.role),
                       "give each its own name"};
    }
    taken.push_back(output);
    // Amber too replaces mdinfo unasked: it only tells how a run is doing.
    if (!request.overwrite && !request.append && output.role != "mdinfo" &&
        fs::exists(output.path)) {
      throw InputError{output.path, fmt::format("the {} exists already", output.role),
                       "add -O to overwrite the outputs or -A to append to them, or rename it"};
    }
  }
  if (!request.append) return;
  for (const TrajectoryLayout& layout : trajectories_of(job)) check_appendable(layout);
}

}  // namespace lilliput::io::amber
