#pragma once

#include <string>

namespace lilliput {

/// Gives Nsight a name for the GPU work that is launched while it lives.
class ProfilerRange {
 public:
  explicit ProfilerRange(const std::string& name);
  ~ProfilerRange();
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

}  // namespace lilliput
