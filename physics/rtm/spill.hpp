// Snapshots that do not stay on the device: their way out through a ring of buffers, and back.
#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <memory>
#include <vector>

#include "core/array.hpp"
#include "core/thread_pool.hpp"
#include "physics/rtm/scratch.hpp"

namespace lilliput::rtm {

/// The host's memory, standing in for a disk. It takes pages only as they are written.
std::unique_ptr<Scratch> scratch_in_memory(std::size_t bytes);

/// Items are made first to last and then used last to first, as often as needed. Each is written
/// out as soon as it seems that later ones will need its place in the ring, and is read back into
/// that place. The calling thread waits only for a place that is not yet written, or a late read.
class Spill {
 public:
  Spill(const Exec& exec, Scratch& scratch, std::size_t ring_bytes);

  /// Device memory for the next item. Queue the work that fills it, then call `commit`.
  std::byte* reserve(std::size_t bytes);
  /// `bytes_to_come` is a forecast for the later items.
  void commit(double bytes_to_come);

  /// The item, on the device until the next call.
  const std::byte* fetch(int item);

  /// Promises that no item will be fetched twice from now on, so those in the ring need no writing.
  void expect_last_pass();

  /// Forgets every item.
  void clear();

  [[nodiscard]] int items() const { return static_cast<int>(items_.size()); }
  [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }
  [[nodiscard]] double stalled_seconds() const { return stalled_seconds_; }

 private:
  struct Item {
    std::uint64_t offset;  ///< in the scratch
    std::uint64_t start;   ///< in the ring, counted on over every lap
    std::size_t bytes;
    Event filled;
    std::vector<std::future<void>> pieces;  ///< on their way out or back

    [[nodiscard]] std::uint64_t end() const { return start + bytes; }
  };

  /// What each thread of the pool copies with.
  struct Lane {
    Stream stream;
    Event copied;
    PinnedArray<std::byte> buffer;
  };

  [[nodiscard]] std::byte* place_of(const Item& item) const {
    return ring_ + item.start % ring_bytes_;
  }
  /// Whether the items from one to another can be in the ring at once.
  [[nodiscard]] bool fit(int oldest, int newest) const {
    return items_[newest].end() - items_[oldest].start <= ring_bytes_;
  }
  template <class Move>
  void start(Item& item, const Move& move);
  void write_up_to(int end);
  void read_ahead();
  void await(Item& item);

  Exec exec_;
  Scratch& scratch_;
  Array<std::byte> ring_memory_;
  std::byte* ring_;
  std::size_t ring_bytes_;
  std::vector<Item> items_;
  int oldest_ = 0;  ///< the ring has places for the items from this one up to, but without, `end_`
  int end_ = 0;
  int unwritten_ = 0;  ///< the first item that is not on its way to the scratch
  std::atomic<bool> is_writing_ = true;
  std::atomic<std::uint64_t> bytes_written_ = 0;
  double stalled_seconds_ = 0;
  std::vector<Lane> lanes_;
  ThreadPool pool_;  ///< last, so that its threads end before what they use
};

}  // namespace lilliput::rtm
