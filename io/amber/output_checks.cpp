#include "io/amber/output_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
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
  std::vector<Use> inputs{{"mdin", request.mdin}, {"prmtop", request.prmtop}};
  if (!replaces_its_start(request)) inputs.push_back({"inpcrd", request.inpcrd});
  if (job.mdin.position_restraints.wanted) inputs.push_back({"reference", request.refc});
  if (const std::string& file = job.mdin.geometric_restraints.file; !file.empty()) {
    inputs.push_back({"DISANG file", file});
  }
  return inputs;
}

/// Those that an earlier run left, and this one would write again.
void add_numbered_restarts(const Job& job, std::vector<Use>& outputs) {
  const long interval = job.mdin.intervals().restart;
  const long last = job.mdin.last_step();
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

std::vector<Use> growing_outputs_of(const Job& job) {
  const Request& request = job.request;
  std::vector<Use> outputs{{"mdout", request.mdout}};
  for (const TrajectoryLayout& layout : trajectories_of(job)) {
    outputs.push_back({"trajectory of " + layout.contents[0], layout.path});
  }
  if (job.mdin.intervals().energy_file > 0) outputs.push_back({"mden", request.mden});
  if (job.mdin.intervals().restraints > 0) {
    outputs.push_back({"DUMPAVE file", job.mdin.geometric_restraints.value_file});
  }
  if (!request.logfile.empty()) outputs.push_back({"logfile", request.logfile});
  if (!request.remlog.empty()) outputs.push_back({"exchange log", request.remlog});
  return outputs;
}

std::vector<Use> plain_outputs_of(const Job& job) {
  std::vector<Use> outputs = growing_outputs_of(job);
  outputs.insert(outputs.end(), {{"restart", job.request.restrt}, {"mdinfo", job.request.mdinfo}});
  if (job.mdin.forms.numbered_restarts) add_numbered_restarts(job, outputs);
  const auto is_device = [](const Use& use) { return !is_plain_file(use.path); };
  outputs.erase(std::remove_if(outputs.begin(), outputs.end(), is_device), outputs.end());
  return outputs;
}

/// Restarts are renamed into place and netcdf-c seeks, so neither can go to a pipe or a device.
/// They are left out for /dev/null.
void require_file_or_null(const Use& output) {
  if (is_plain_file(output.path) || is_discarded(output.path)) return;
  throw InputError{output.path, fmt::format("the {} cannot go to a pipe or a device", output.role),
                   "name a file, or /dev/null to do without it"};
}

/// The uses that all ranks have.
std::vector<Use> pooled(const std::vector<Use>& own, const Group& group) {
  std::string text;
  for (const Use& use : own) text += use.role + '\0' + use.path + '\0';
  std::vector<Use> all;
  for (const std::string& part : group.gather_bytes(text.data(), text.size())) {
    for (std::size_t at = 0; at < part.size(); at += all.back().path.size() + 1) {
      const std::string role = &part[at];
      at += role.size() + 1;
      all.push_back({role, &part[at]});
    }
  }
  return all;
}

}  // namespace

bool is_plain_file(const std::string& path) { return path != "stdout" && !fs::is_other(path); }

bool is_discarded(const std::string& path) { return behind_links(path) == "/dev/null"; }

std::vector<std::string> growing_files(const Job& job) {
  std::vector<std::string> files;
  for (const Use& output : growing_outputs_of(job)) {
    if (is_plain_file(output.path)) files.push_back(output.path);
  }
  return files;
}

void check_outputs(const Job& job, bool resuming) {
  const Request& request = job.request;
  require_file_or_null({"restart", request.restrt});
  for (const TrajectoryLayout& layout : trajectories_of(job)) {
    if (layout.netcdf) require_file_or_null({"NetCDF trajectory", layout.path});
  }
  const bool may_replace = resuming || request.overwrite || request.append;
  for (const Use& output : plain_outputs_of(job)) {
    require_writable(output.path);
    // Amber too replaces mdinfo unasked: it only tells how a run is doing.
    if (!may_replace && output.role != "mdinfo" && fs::exists(output.path)) {
      throw InputError{output.path, fmt::format("the {} exists already", output.role),
                       "add -O to overwrite the outputs, -A to append to them, or --resume to go "
                       "on with a run that was stopped"};
    }
  }
  if (resuming || !request.append) return;
  for (const TrajectoryLayout& layout : trajectories_of(job)) check_appendable(layout);
}

void check_names_differ(const std::vector<const Job*>& own_jobs, const Group& group) {
  std::vector<Use> inputs;
  std::vector<Use> outputs;
  for (const Job* job : own_jobs) {
    for (const Use& use : inputs_of(*job)) inputs.push_back(use);
    for (const Use& use : plain_outputs_of(*job)) outputs.push_back(use);
  }
  inputs = pooled(inputs, group);
  outputs = pooled(outputs, group);

  std::map<fs::path, Use> taken;
  for (const Use& input : inputs)
    taken.emplace(fs::weakly_canonical(fs::absolute(input.path)), input);
  for (const Use& output : outputs) {
    const fs::path name = fs::weakly_canonical(fs::absolute(output.path));
    auto other = taken.find(name);
    if (other == taken.end() && fs::exists(name) && fs::hard_link_count(name) > 1) {
      other = std::find_if(taken.begin(), taken.end(),
                           [&](const auto& entry) { return same_file(entry.first, name); });
    }
    if (other != taken.end()) {
      throw InputError{
          output.path,
          fmt::format("this is both the {} and the {}", other->second.role, output.role),
          "give each file of each job its own name"};
    }
    taken.emplace(name, output);
  }
}

}  // namespace lilliput::io::amber
