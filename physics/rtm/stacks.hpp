// All that a migration sums over its shots.
#pragma once

#include <cstddef>
#include <vector>

#include "physics/rtm/image.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/stack.hpp"

namespace lilliput::rtm {

class Stacks {
 public:
  Stacks(const Grid& grid, const ImageOptions& options);

  Stack& whole() { return all_.front(); }
  Stack& of_class(std::size_t offset_class) { return all_[1 + offset_class]; }
  /// Only if the options ask for it.
  Stack& illumination() { return all_.back(); }
  /// Those above, in that order.
  std::vector<Stack>& all() { return all_; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }

  /// The sums so far, divided by the illumination if that is kept.
  [[nodiscard]] Image image() const;

 private:
  std::vector<Stack> all_;
  std::size_t classes_;
};

}  // namespace lilliput::rtm
