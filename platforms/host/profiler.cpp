#include "platforms/profiler.hpp"

namespace lilliput {

ProfilerRange::ProfilerRange(const std::string& /*name*/) {}
ProfilerRange::~ProfilerRange() = default;

}  // namespace lilliput
