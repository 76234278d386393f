#include "physics/rtm/stacks.hpp"

#include <numeric>

namespace lilliput::rtm {
namespace {

/// Divides by the illumination, with a floor under it for the places that no source lit.
void compensate(std::vector<float>& image, const std::vector<float>& illumination) {
  const double mean = std::accumulate(illumination.begin(), illumination.end(), 0.0) /
                      static_cast<double>(illumination.size());
  if (mean == 0) return;
  for (std::size_t cell = 0; cell < image.size(); ++cell) {
    image[cell] = static_cast<float>(image[cell] / (illumination[cell] + 1e-3 * mean));
  }
}

}  // namespace

Stacks::Stacks(const Grid& grid, const ImageOptions& options)
    : classes_(options.offsets.empty() ? 0 : options.offsets.size() - 1) {
  while (all_.size() < 1 + classes_ + (options.illumination ? 1 : 0)) all_.emplace_back(grid);
}

Image Stacks::image() const {
  Image result{all_.front().total(), {}, {}};
  for (std::size_t n = 1; n <= classes_; ++n) result.by_offset.push_back(all_[n].total());
  if (all_.size() > 1 + classes_) {
    const std::vector<float> light = all_.back().total();
    compensate(result.stack, light);
    for (std::vector<float>& part : result.by_offset) compensate(part, light);
  }
  return result;
}

}  // namespace lilliput::rtm
