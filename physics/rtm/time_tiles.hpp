// Several steps in one pass over a host's memory.
//
// Each thread has a region of (x, y), and goes through it in tiles that fit its cache. A tile takes
// all the steps, each a stencil's reach behind the one before. Later steps keep away from the other
// threads' regions, and the seams that this leaves follow, step by step.
#pragma once

#include <functional>
#include <vector>

#include "physics/rtm/step.hpp"

namespace lilliput::rtm {

class TimeTiles {
 public:
  /// How many steps of about this box are best taken together. 1 on a GPU.
  static int best_steps(const Step& step, const Box& box);

  /// For that many steps, whose work lies about in this box.
  TimeTiles(const Step& step, const Box& box, int steps, int threads);

  /// Calls `update(n, box)` on the host's threads, for boxes that cover all space once for each
  /// step n. Cells within a stencil's reach of a box have then taken step n - 1, but not n + 1.
  void for_each(const std::function<void(int n, const Box& box)>& update) const;

 private:
  int steps_;
  int reach_;
  int planes_, rows_;         ///< of a tile, the rows roughly
  std::vector<int> cuts_[2];  ///< between the regions along x and y, with the ends of the box
};

}  // namespace lilliput::rtm
