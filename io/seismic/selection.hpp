// Which of a survey's shots and traces a job takes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace lilliput::io {

struct Selection {
  struct Range {
    std::int64_t first;
    std::int64_t last;
    std::int64_t step;
  };

  std::vector<Range> records;  ///< empty for all
  bool drop_outside = false;   ///< whether a trace with an end outside the model is no error
  std::string place;           ///< in the job, for an error

  [[nodiscard]] bool takes(std::int64_t record) const {
    return records.empty() || std::any_of(records.begin(), records.end(), [record](const Range& r) {
             return record >= r.first && record <= r.last && (record - r.first) % r.step == 0;
           });
  }
};

/// What became of a survey's traces.
struct TraceCounts {
  std::uint64_t used = 0;
  std::uint64_t dead = 0;
  std::uint64_t unselected = 0;
  std::uint64_t outside = 0;
};

}  // namespace lilliput::io
