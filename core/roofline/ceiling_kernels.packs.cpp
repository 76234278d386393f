#include "core/roofline/ceiling_kernels.hpp"

#include "core/launch.hpp"
#include "platforms/machine.hpp"
#include "platforms/pack_lanes.hpp"

namespace lilliput {

void stream_three_arrays(const Exec& exec, float* a, const float* b, const float* c, Index count) {
  for_each(exec, "core::roofline::stream", count / lanes, [=](Index pack) {
    const Index i = pack * lanes;
    (Floats::load(a + i) + Floats::load(b + i) * Floats::load(c + i)).store(a + i);
  });
}

double saturate_arithmetic(const Exec& exec, float* sink) {
  const int packs = 256 * parallel_units();
  for_each(exec, "core::roofline::arithmetic", packs, [=](Index pack) {
    const Floats seed = Floats::generate([&](int lane) { return 1.0F / (2.0F + pack + lane); });
    if (sum(multiply_add_chains(seed)) < 0) *sink = 0;  // never, but the compiler cannot know
  });
  return operations_per_lane * lanes * packs;
}

}  // namespace lilliput
