// The parts of mdout and mdinfo around the energies. Analysis tools find their way by the numbered
// headings and read the control data, so both keep Amber's form.
#pragma once

#include <string>

#include "io/amber/energy_blocks.hpp"
#include "io/amber/job.hpp"

namespace lilliput::io::amber {

BlockLayout block_layout(const Job& job);

/// A few lines on the system, the mesh and the memory and disk that the job needs.
std::string describe_plan(const Job& job);

/// All of mdout up to the first energies.
std::string mdout_heading(const Job& job, const std::string& back_end);

std::string mdout_section(int number, const char* title);

/// How fast some steps went.
struct Pace {
  long steps = 0;
  double seconds = 0;
  double time_step = 0;  ///< ps

  [[nodiscard]] double ns_per_day() const;
};

/// Amber's `ns/day` lines.
std::string pace_lines(const Pace& pace);

/// What mdinfo adds to the last energies: steps done, speed and time left.
std::string progress_lines(long done, long total, const Pace& pace);

}  // namespace lilliput::io::amber
