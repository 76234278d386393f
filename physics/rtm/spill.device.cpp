#include "physics/rtm/spill.hpp"

#include <algorithm>
#include <cstring>

#include "core/timetable.hpp"

namespace lilliput::rtm {
namespace {

constexpr int pool_threads = on_gpu ? 8 : 2;
constexpr std::size_t piece_bytes = std::size_t{4} << 20;

std::byte* aligned(std::byte* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return address + (round_up(number, Scratch::alignment) - number);
}

class MemoryScratch final : public Scratch {
 public:
  explicit MemoryScratch(std::size_t bytes)
      : memory_(allocate<std::byte, Kokkos::HostSpace>("rtm::spill::host",
                                                       static_cast<Index>(bytes))) {}

  [[nodiscard]] std::uint64_t free_bytes() const override { return memory_.size(); }
  void write(std::uint64_t offset, const std::byte* data, std::size_t size) override {
    std::memcpy(memory_.data() + offset, data, size);
  }
  void read(std::uint64_t offset, std::byte* data, std::size_t size) override {
    std::memcpy(data, memory_.data() + offset, size);
  }

 private:
  Kokkos::View<std::byte*, Kokkos::HostSpace> memory_;
};

}  // namespace

std::unique_ptr<Scratch> scratch_in_memory(std::size_t bytes) {
  return std::make_unique<MemoryScratch>(bytes);
}

Spill::Spill(const Exec& exec, Scratch& scratch, std::size_t ring_bytes)
    : exec_(exec),
      scratch_(scratch),
      ring_memory_(allocate<std::byte>("rtm::spill::ring",
                                       static_cast<Index>(ring_bytes + Scratch::alignment))),
      ring_(aligned(ring_memory_.data())),
      ring_bytes_(ring_bytes / Scratch::alignment * Scratch::alignment),
      lanes_(on_gpu ? pool_threads : 0),
      pool_(pool_threads) {
  for (Lane& lane : lanes_) {
    lane.buffer =
        allocate<std::byte, PinnedSpace>("rtm::spill::pinned", piece_bytes + Scratch::alignment);
  }
}

/// Has the pool call move(thread, offset in the scratch, place on the device, bytes) for each
/// piece.
template <class Move>
void Spill::start(Item& item, const Move& move) {
  for (std::size_t done = 0; done < item.bytes; done += piece_bytes) {
    const std::uint64_t offset = item.offset + done;
    std::byte* const place = place_of(item) + done;
    const std::size_t bytes = std::min(piece_bytes, item.bytes - done);
    item.pieces.push_back(pool_.submit([=](int thread) { move(thread, offset, place, bytes); }));
  }
}

std::byte* Spill::reserve(std::size_t bytes) {
  Item item{0, 0, round_up(bytes, Scratch::alignment), {}, {}};
  if (!items_.empty()) {
    item.offset = items_.back().offset + items_.back().bytes;
    item.start = items_.back().end();
  }
  if (item.start % ring_bytes_ + item.bytes > ring_bytes_)
    item.start = round_up<std::uint64_t>(item.start, ring_bytes_);
  items_.push_back(std::move(item));
  end_ = items();
  const int first = oldest_;
  while (!fit(oldest_, end_ - 1)) ++oldest_;
  write_up_to(oldest_);
  for (int leaving = first; leaving < oldest_; ++leaving) await(items_[leaving]);
  return place_of(items_.back());
}

void Spill::commit(double bytes_to_come) {
  items_.back().filled.record(exec_);
  const double kept_from =
      static_cast<double>(items_.back().end()) + bytes_to_come - static_cast<double>(ring_bytes_);
  while (unwritten_ < items() && static_cast<double>(items_[unwritten_].start) < kept_from)
    write_up_to(unwritten_ + 1);
}

void Spill::write_up_to(int end) {
  for (; unwritten_ < end; ++unwritten_) {
    start(items_[unwritten_],
          [this, filled = items_[unwritten_].filled](int thread, std::uint64_t offset,
                                                     std::byte* place, std::size_t bytes) {
            if (!is_writing_) return;
            if (on_gpu) {
              const Lane& lane = lanes_[thread];
              filled.hold(lane.stream.exec());
              copy_bytes(lane.stream.exec(), aligned(lane.buffer.data()), place, bytes);
              lane.copied.record(lane.stream.exec());
              lane.copied.wait();
              place = aligned(lane.buffer.data());
            }
            scratch_.write(offset, place, bytes);
            bytes_written_ += bytes;
          });
  }
}

// Once a pass has begun, the newest items' places are given away, so their writes must stand.
void Spill::expect_last_pass() {
  if (end_ == items()) is_writing_ = false;
}

const std::byte* Spill::fetch(int item) {
  if (fit(0, items() - 1)) return place_of(items_[item]);
  if (is_writing_) write_up_to(items());  // for the next pass
  exec_.fence();                          // the items after it are then free to be overwritten
  const bool has_place = item >= oldest_ && item < end_;
  while (end_ > (has_place ? item + 1 : oldest_)) await(items_[--end_]);
  if (!has_place) oldest_ = end_ = item + 1;
  read_ahead();
  await(items_[item]);
  return place_of(items_[item]);
}

void Spill::read_ahead() {
  while (oldest_ > 0 && fit(oldest_ - 1, end_ - 1)) {
    start(items_[--oldest_],
          [this](int thread, std::uint64_t offset, std::byte* place, std::size_t bytes) {
            if (!on_gpu) return scratch_.read(offset, place, bytes);
            const Lane& lane = lanes_[thread];
            scratch_.read(offset, aligned(lane.buffer.data()), bytes);
            copy_bytes(lane.stream.exec(), place, aligned(lane.buffer.data()), bytes);
            lane.copied.record(lane.stream.exec());
            lane.copied.wait();
          });
  }
}

void Spill::clear() {
  exec_.fence();
  is_writing_ = false;
  for (Item& item : items_) await(item);
  items_.clear();
  oldest_ = end_ = unwritten_ = 0;
  is_writing_ = true;
}

void Spill::await(Item& item) {
  const Stopwatch waiting;
  for (std::future<void>& piece : item.pieces) piece.get();
  item.pieces.clear();
  stalled_seconds_ += waiting.seconds();
}

}  // namespace lilliput::rtm
