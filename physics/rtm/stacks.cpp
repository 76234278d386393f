#include "physics/rtm/stacks.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lilliput::rtm {

Stacks::Stacks(const Grid& grid, const ImageOptions& options, Terms terms, const Group& ranks)
    : bins_(options), terms_(std::move(terms)) {
  if (options.illumination) mean_illumination_ = mean_illumination(grid, ranks);
}

std::vector<Volume> Stacks::images() {
  std::vector<Volume> volumes;
  for (int bin = 0; bin <= bins_.classes; ++bin) {
    volumes.emplace_back([this, bin](const Box& box, float* values) {
      sum(bin, 1 + (bin == 0 ? bins_.classes : bin), box, values);
      if (mean_illumination_ > 0) compensate(box, values);
    });
  }
  return volumes;
}

void Stacks::sum(int first_bin, int end_bin, const Box& box, float* values) {
  const auto places = terms_.places.begin();
  for (const Box& slab : slabs_of(box)) {
    stack_.reset(slab, *std::max_element(places + first_bin, places + end_bin));
    for (int bin = first_bin; bin < end_bin; ++bin) terms_.add(bin, stack_);
    stack_.total(values);
    values += slab.cells();
  }
}

// The slabs' sums are added in their own order, whichever ranks made them.
double Stacks::mean_illumination(const Grid& grid, const Group& ranks) {
  const std::vector<Box> slabs = slabs_of(all_nodes(grid));
  std::vector<std::int64_t> bits(slabs.size());
  for (std::size_t n = ranks.index(); n < slabs.size(); n += ranks.count()) {
    std::vector<float> light(slabs[n].cells());
    sum(bins_.illumination(), bins_.count, slabs[n], light.data());
    bits[n] = bit_cast<std::int64_t>(std::accumulate(light.begin(), light.end(), 0.0));
  }
  ranks.sum(bits.data(), bits.size());
  double total = 0;
  for (const std::int64_t part : bits) total += bit_cast<double>(part);
  return total / static_cast<double>(grid.cells());
}

// The floor under the illumination is for the places that no source lit.
void Stacks::compensate(const Box& box, float* image) {
  std::vector<float> light(box.cells());
  sum(bins_.illumination(), bins_.count, box, light.data());
  for (std::size_t cell = 0; cell < light.size(); ++cell) {
    image[cell] = static_cast<float>(image[cell] / (light[cell] + 1e-3 * mean_illumination_));
  }
}

}  // namespace lilliput::rtm
