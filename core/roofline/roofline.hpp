// The roofline (Williams, Waterman and Patterson, 2009): a kernel can go no faster than either its
// memory traffic or its arithmetic allows.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

namespace lilliput {

struct Ceilings {
  double bytes_per_second = 0;                      ///< of device memory, read plus written
  double operations_per_second = 0;                 ///< fp32; a fused multiply-add counts as two
  std::optional<double> transfer_bytes_per_second;  ///< from a GPU to pinned host memory
};

/// Takes about a second, and up to 3 GiB.
Ceilings measure_ceilings();

struct KernelTiming {
  std::string name;
  std::string item;  ///< the unit of work, such as "point" or "pair"
  double items_per_second = 0;
  double bytes_per_item = 0;       ///< that must cross the memory bus
  double operations_per_item = 0;  ///< that the formula needs

  double operations_per_byte() const { return operations_per_item / bytes_per_item; }

  bool is_bound_by_memory(const Ceilings& ceilings) const {
    return operations_per_byte() < ceilings.operations_per_second / ceilings.bytes_per_second;
  }

  /// Of the rate that the lower ceiling allows.
  double share_of(const Ceilings& ceilings) const {
    return items_per_second * std::max(bytes_per_item / ceilings.bytes_per_second,
                                       operations_per_item / ceilings.operations_per_second);
  }
};

}  // namespace lilliput
