// The host's traversal of snapshots: a thread takes whole blocks, a pack of columns at a time.
#include "physics/rtm/codec.hpp"
#include "core/launch.hpp"
#include "platforms/denormals.hpp"
#include "platforms/machine.hpp"
#include "platforms/pack_lanes.hpp"

namespace lilliput::rtm {
namespace {

struct PackLanes {
  using Real = Floats;
  using Int = Ints;
  using Word = Pack<std::uint32_t>;

  template <class T>
  static Pack<T> load(const T* values) {
    return Pack<T>::load(values);
  }
  template <class T>
  static void store(T* values, Pack<T> pack) {
    pack.store(values);
  }
};

LargestDifferences<float> differences_in(const Measuring& job, const BlockPlace& place, float top) {
  if (!job.tries_differences || top == 0) return {};
  LargestDifferences<Floats> most;
  for (int lane = 0; lane < block_width; lane += lanes)
    measure_differences<PackLanes>(job, place, lane, quantum_for(job, place, top), most);
  return {largest(most.head), largest(most.body)};
}

template <class Job, class Visit>
void for_each_snapshot_block(const Exec& exec, const std::string& label, const Job& shared_job,
                             const Visit& visit) {
  const Index count = shared_job.blocks.count;
  const int parts = parallel_units();
  for_each(exec, label, parts, [&](Index part) {
    const FlushDenormals flush;
    const Job job = shared_job;
    const auto last = static_cast<int>(count * (part + 1) / parts);
    for (auto block = static_cast<int>(count * part / parts); block < last; ++block) {
      visit(job, block, job.blocks.place(block));
    }
  });
}

}  // namespace

void measure_blocks(const Exec& exec, const Measuring& job) {
  for_each_snapshot_block(exec, "rtm::codec::measure", job,
                          [](const Measuring& own, int block, const BlockPlace& place) {
                            Floats values(0.0F);
                            for (int lane = 0; lane < block_width; lane += lanes) {
                              values = max(values, largest_in_column<PackLanes>(own, place, lane));
                            }
                            const float top = largest(values);
                            own.headers[block] =
                                choose_header(own, place, top, differences_in(own, place, top));
                          });
}

void pack_blocks(const Exec& exec, const Packing& job) {
  for_each_snapshot_block(exec, "rtm::codec::pack", job,
                          [](const Packing& own, int block, const BlockPlace& place) {
                            for (int lane = 0; lane < block_width; lane += lanes)
                              pack_column<PackLanes>(own, block, place, lane);
                          });
}

void correlate_blocks(const Exec& exec, const Correlating& job) {
  for_each_snapshot_block(exec, "rtm::codec::correlate", job,
                          [](const Correlating& own, int block, const BlockPlace& place) {
                            for (int lane = 0; lane < block_width; lane += lanes)
                              correlate_column<PackLanes>(own, block, place, lane);
                          });
}

}  // namespace lilliput::rtm
