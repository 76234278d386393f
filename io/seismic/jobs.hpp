// `lilliput model` and `lilliput migrate`, from the job file to the results.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lilliput::io {

struct JobRequest {
  std::filesystem::path job;
  std::vector<std::string> settings;  ///< each "section.key=value"
  bool dry_run = false;
};

void run_modelling(const JobRequest& request);
void run_migration(const JobRequest& request);

}  // namespace lilliput::io
