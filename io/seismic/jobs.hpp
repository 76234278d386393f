// `lilliput model` and `lilliput migrate`, from the job file to the results.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/group.hpp"

namespace lilliput::io {

struct JobRequest {
  std::filesystem::path job;
  std::vector<std::string> settings;  ///< each "section.key=value"
  bool dry_run = false;
  bool resume = false;
  Group ranks = {};  ///< that all make the call
};

void run_modelling(const JobRequest& request);
void run_migration(const JobRequest& request);

}  // namespace lilliput::io
