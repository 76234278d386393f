// Snapshots that do not stay on the device: their way out through a ring of buffers, and back.
#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "core/array.hpp"
#include "core/thread_pool.hpp"
#include "physics/rtm/scratch.hpp"

namespace lilliput::rtm {

/// The host's memory, standing in for a disk. It takes pages only as they are written.
std::unique_ptr<Scratch> scratch_in_memory(std::size_t bytes);

/// Items are written first to last and then read last to first, as often as needed. The calling
/// thread waits only when the ring is full, or when reading ahead has not kept up.
class Spill {
 public:
  Spill(const Exec& exec, Scratch& scratch, std::size_t ring_bytes);

  /// Device memory for the next item. Queue the work that fills it, then call `commit`.
  std::byte* reserve(std::size_t bytes);
  void commit();

  /// The item, on the device until the next call.
  const std::byte* fetch(int item);

  /// Forgets every item.
  void clear();

  [[nodiscard]] int items() const { return static_cast<int>(items_.size()); }
  [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }
  [[nodiscard]] double stalled_seconds() const { return stalled_seconds_; }

 private:
  struct Item {
    std::uint64_t offset;  ///< in the scratch
    std::size_t bytes;
  };

  /// An item that has a place in the ring.
  struct Transfer {
    int item;
    std::size_t place;
    std::vector<std::future<void>> pieces;
  };

  /// What each thread of the pool copies with.
  struct Lane {
    Stream stream;
    Event copied;
    PinnedArray<std::byte> buffer;
  };

  [[nodiscard]] std::optional<std::size_t> free_place(std::size_t bytes) const;
  template <class Move>
  void start(Transfer& transfer, const Move& move);
  void read_ahead();
  void await(Transfer& transfer);
  void drain();

  Exec exec_;
  Scratch& scratch_;
  Array<std::byte> ring_memory_;
  std::byte* ring_;
  std::size_t ring_bytes_;
  std::vector<Item> items_;
  std::deque<Transfer> transfers_;  ///< oldest first
  int expected_ = -1;               ///< the item that reading ahead takes to be fetched next
  int unread_ = 0;                  ///< items below this one are not on their way yet
  std::uint64_t bytes_written_ = 0;
  double stalled_seconds_ = 0;
  std::vector<Lane> lanes_;
  ThreadPool pool_;  ///< last, so that its threads end before what they use
};

}  // namespace lilliput::rtm
