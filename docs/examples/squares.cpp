// Three first kernels. Each sums the squares of 1 to 1,000; docs/extending.md walks through them.
#include <cstdint>
#include <numeric>

#include "core/array.hpp"
#include "core/log.hpp"
#include "core/runtime.hpp"
#include "platforms/block.hpp"

namespace tutorial {
using namespace lilliput;  // at file scope, its maths functions would clash with CUDA's

constexpr int count = 1000;

/// One operation over a whole array.
Array<std::int64_t> squares(const Exec& exec) {
  const auto values = allocate<std::int64_t>("squares", count);
  for_each(
      exec, "squares::fill", count, KOKKOS_LAMBDA(Index i) { values[i] = (i + 1) * (i + 1); });
  return values;
}

/// Each call sums a chunk of its own, and the host adds the few partial sums.
std::int64_t sum_in_chunks(const Exec& exec, const Array<std::int64_t>& values) {
  constexpr int chunk = 64;
  const auto sums = zeros<std::int64_t>(exec, "partial sums", divide_up(count, chunk));
  for_each(
      exec, "squares::chunks", divide_up(count, chunk), KOKKOS_LAMBDA(Index c) {
        for (Index i = c * chunk; i < min<Index>((c + 1) * chunk, count); ++i) sums[c] += values[i];
      });
  const std::vector<std::int64_t> partial = download(exec, sums);
  return std::accumulate(partial.begin(), partial.end(), std::int64_t{0});
}

/// Four blocks of 256 threads cover the 1,000 elements. The 24 spare threads offer zero.
std::int64_t sum_in_warps(const Exec& exec, const Array<std::int64_t>& values) {
  constexpr int threads = 256;
  const auto total = zeros<std::int64_t>(exec, "total", 1);
  for_each_block<threads, 1, NothingShared>(
      exec, "squares::warps", divide_up(count, threads),
      KOKKOS_LAMBDA(Block block, NothingShared&) {
        const int i = block.index * threads + block.thread;
        const std::int64_t of_warp = warp::sum(i < count ? values[i] : 0);
        if (block.lane() == 0) atomic_add(total.data(), of_warp);
      });
  return download(exec, total)[0];
}

int run() {
  const Runtime runtime;
  start_back_end();
  const Exec exec;
  const Array<std::int64_t> values = squares(exec);
  const std::int64_t by_chunks = sum_in_chunks(exec, values);
  const std::int64_t by_warps = sum_in_warps(exec, values);
  log_info("{}: {} in chunks, {} in warps", describe_back_end(), by_chunks, by_warps);
  return by_chunks == 333'833'500 && by_warps == by_chunks ? 0 : 1;
}

}  // namespace tutorial

int main() { return tutorial::run(); }
