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
      ring_bytes_(ring_bytes),
      lanes_(on_gpu ? pool_threads : 0),
      pool_(pool_threads) {
  for (Lane& lane : lanes_) {
    lane.buffer =
        allocate<std::byte, PinnedSpace>("rtm::spill::pinned", piece_bytes + Scratch::alignment);
  }
}

std::optional<std::size_t> Spill::free_place(std::size_t bytes) const {
  if (transfers_.empty()) return 0;
  const std::size_t oldest = transfers_.front().place;
  const std::size_t end = transfers_.back().place + items_[transfers_.back().item].bytes;
  const bool wrapped = end <= oldest;
  if (end + bytes <= (wrapped ? oldest : ring_bytes_)) return end;
  if (!wrapped && bytes <= oldest) return 0;
  return std::nullopt;
}

/// Has the pool call move(thread, offset in the scratch, place on the device, bytes) for each
/// piece.
template <class Move>
void Spill::start(Transfer& transfer, const Move& move) {
  const Item item = items_[transfer.item];
  std::byte* const place = ring_ + transfer.place;
  for (std::size_t done = 0; done < item.bytes; done += piece_bytes) {
    transfer.pieces.push_back(pool_.submit([move, item, place, done](int thread) {
      move(thread, item.offset + done, place + done, std::min(piece_bytes, item.bytes - done));
    }));
  }
}

std::byte* Spill::reserve(std::size_t bytes) {
  bytes = round_up(bytes, Scratch::alignment);
  while (!free_place(bytes)) {
    await(transfers_.front());
    transfers_.pop_front();
  }
  transfers_.push_back({items(), free_place(bytes).value_or(0), {}});
  items_.push_back({items_.empty() ? 0 : items_.back().offset + items_.back().bytes, bytes});
  bytes_written_ += bytes;
  return ring_ + transfers_.back().place;
}

void Spill::commit() {
  const Event filled;
  filled.record(exec_);
  start(transfers_.back(),
        [this, filled](int thread, std::uint64_t offset, std::byte* place, std::size_t bytes) {
          if (lanes_.empty()) return scratch_.write(offset, place, bytes);
          const Lane& lane = lanes_[thread];
          filled.hold(lane.stream.exec());
          copy_bytes(lane.stream.exec(), aligned(lane.buffer.data()), place, bytes);
          lane.copied.record(lane.stream.exec());
          lane.copied.wait();
          scratch_.write(offset, aligned(lane.buffer.data()), bytes);
        });
}

void Spill::read_ahead() {
  while (unread_ > 0) {
    const auto free = free_place(items_[unread_ - 1].bytes);
    if (!free) return;
    transfers_.push_back({--unread_, *free, {}});
    start(transfers_.back(),
          [this](int thread, std::uint64_t offset, std::byte* place, std::size_t bytes) {
            if (lanes_.empty()) return scratch_.read(offset, place, bytes);
            const Lane& lane = lanes_[thread];
            scratch_.read(offset, aligned(lane.buffer.data()), bytes);
            copy_bytes(lane.stream.exec(), place, aligned(lane.buffer.data()), bytes);
            lane.copied.record(lane.stream.exec());
            lane.copied.wait();
          });
  }
}

// At the turn, the items that were written last are still in the ring, but reading them back keeps
// the ring in one order, at the cost of one wait a shot.
const std::byte* Spill::fetch(int item) {
  exec_.fence();  // the item before is then free to be overwritten
  if (item == expected_) {
    transfers_.pop_front();
  } else {
    drain();
    unread_ = item + 1;
  }
  expected_ = item - 1;
  read_ahead();
  await(transfers_.front());
  return ring_ + transfers_.front().place;
}

void Spill::clear() {
  exec_.fence();
  drain();
  items_.clear();
  expected_ = -1;
}

void Spill::await(Transfer& transfer) {
  const Stopwatch waiting;
  for (std::future<void>& piece : transfer.pieces) piece.get();
  transfer.pieces.clear();
  stalled_seconds_ += waiting.seconds();
}

void Spill::drain() {
  for (Transfer& transfer : transfers_) await(transfer);
  transfers_.clear();
}

}  // namespace lilliput::rtm
