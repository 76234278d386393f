// All that a migration sums over its shots, and the images that come of it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/group.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/slabs.hpp"
#include "physics/rtm/stack.hpp"

namespace lilliput::rtm {

/// Numbers the sums: first that of the receivers in no class of offset, then one for each class,
/// and last the illumination, if the options ask for it.
struct Bins {
  explicit Bins(const ImageOptions& options)
      : classes(options.offsets.empty() ? 0 : static_cast<int>(options.offsets.size()) - 1),
        count(1 + classes + (options.illumination ? 1 : 0)) {}

  static int of_class(std::optional<std::size_t> offset_class) {
    return offset_class ? 1 + static_cast<int>(*offset_class) : 0;
  }
  [[nodiscard]] int illumination() const { return 1 + classes; }

  int classes;
  int count;
};

/// The terms of all shots, wherever they are kept.
struct Terms {
  std::vector<int> places;  ///< the highest in each bin
  std::function<void(int bin, Stack& stack)> add;
};

/// Sums the terms a slab at a time, and divides by the illumination if that is kept.
class Stacks {
 public:
  /// Collective over `ranks`, who all have the same terms and share the work.
  Stacks(const Grid& grid, const ImageOptions& options, Terms terms, const Group& ranks);

  /// The image of all receivers, then that of each class. They refer to this object.
  [[nodiscard]] std::vector<Volume> images();

 private:
  void sum(int first_bin, int end_bin, const Box& box, float* values);
  [[nodiscard]] double mean_illumination(const Grid& grid, const Group& ranks);
  void compensate(const Box& box, float* image);

  Bins bins_;
  Terms terms_;
  Stack stack_;
  double mean_illumination_ = 0;
};

}  // namespace lilliput::rtm
