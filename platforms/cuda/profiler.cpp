#include "platforms/profiler.hpp"

#include <nvtx3/nvToolsExt.h>

namespace lilliput {

ProfilerRange::ProfilerRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace lilliput
