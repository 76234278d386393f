#include "platforms/profiler.hpp"

namespace lilliput {

ProfilerRange::ProfilerRange(const std::string& /*name*/) {}
// NOLINTNEXTLINE(modernize-use-equals-default): CUDA's has work to do.
ProfilerRange::~ProfilerRange() {}

}  // namespace lilliput
