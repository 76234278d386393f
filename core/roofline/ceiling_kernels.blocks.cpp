#include "core/roofline/ceiling_kernels.hpp"

#include "platforms/block.hpp"
#include "platforms/machine.hpp"

namespace lilliput {

constexpr int threads = 256;

void stream_three_arrays(const Exec& exec, float* a, const float* b, const float* c, Index count) {
  for_each_block<threads, 4, NothingShared>(
      exec, "core::roofline::stream", static_cast<int>(count / 4 / threads),
      KOKKOS_LAMBDA(Block block, NothingShared&) {
        const Index i = Index{block.index} * threads + block.thread;
        const Float4 p = load_once(reinterpret_cast<const Float4*>(a) + i);
        const Float4 q = load_once(reinterpret_cast<const Float4*>(b) + i);
        const Float4 r = load_once(reinterpret_cast<const Float4*>(c) + i);
        store_once(reinterpret_cast<Float4*>(a) + i,
                   Float4{p.x + q.x * r.x, p.y + q.y * r.y, p.z + q.z * r.z, p.w + q.w * r.w});
      });
}

double saturate_arithmetic(const Exec& exec, float* sink) {
  const int blocks = 16 * parallel_units();
  for_each_block<threads, 4, NothingShared>(
      exec, "core::roofline::arithmetic", blocks, KOKKOS_LAMBDA(Block block, NothingShared&) {
        if (multiply_add_chains(1.0F / (2.0F + block.thread)) < 0) *sink = 0;  // never
      });
  return operations_per_lane * threads * blocks;
}

}  // namespace lilliput
