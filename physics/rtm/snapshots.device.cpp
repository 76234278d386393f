#include "physics/rtm/snapshots.hpp"

#include "physics/rtm/codec.hpp"

namespace lilliput::rtm {
namespace {

/// Turns each block's count of words into its place, and adds their number to a total.
void place_blocks(const Exec& exec, BlockHeader* headers, int count, std::uint64_t* total) {
  for_each_with_running_sum<std::uint32_t>(
      exec, "rtm::snapshots::place", count + 1,
      KOKKOS_LAMBDA(int block, std::uint32_t& before, bool final) {
        const std::uint32_t words = block < count ? headers[block].first_word : 0;
        if (final) headers[block].first_word = before;
        if (final && block == count) *total += before;
        before += words;
      });
}

}  // namespace

Snapshots::Snapshots(const Exec& exec, const Plan& plan, Scratch& disk)
    : exec_(exec),
      quantiser_(plan.snapshot_resolution),
      on_disk_(plan.snapshots == SnapshotMode::disk),
      arena_(allocate<std::byte>("rtm::snapshots", static_cast<Index>(plan.resident_snapshots))),
      word_rows_(zeros<std::uint64_t>(exec, "rtm::snapshots::word_rows", 1)) {
  if (plan.snapshot_ring == 0) return;
  if (!on_disk_) host_memory_ = scratch_in_memory(plan.spilled_snapshots);
  spill_.emplace(exec, on_disk_ ? disk : *host_memory_, plan.snapshot_ring);
}

void Snapshots::restart(const Propagator& propagator) {
  propagator_ = &propagator;
  const int blocks = Blocks(propagator.domain, propagator.domain.layout.all()).count;
  peaks_ = zeros<float>(exec_, "rtm::snapshots::peaks", blocks);
  headers_ = zeros<BlockHeader>(exec_, "rtm::snapshots::headers", blocks + 1);
  entries_.clear();
  arena_used_ = 0;
  if (spill_) spill_->clear();
}

void Snapshots::take(int level, const float* source_field) {
  const Domain& domain = propagator_->domain;
  const Blocks blocks(domain, imaged_part(domain, propagator_->active[level]));
  // Differences take time to find, which pays only for bytes that must leave the device.
  const bool tries_differences = spill_ && quantiser_.resolution > 0;
  // A job that spills nothing has room for the worst case, so a GPU need not wait to hear the size.
  // A host would touch more pages that way.
  const std::size_t most_bytes = blocks.most_bytes(quantiser_.most_bits);
  const bool is_in_place =
      sweeps_in_blocks() && !spill_ && arena_used_ + most_bytes <= arena_.size();
  auto* const headers =
      is_in_place ? reinterpret_cast<BlockHeader*>(arena_.data() + arena_used_) : headers_.data();
  measure_blocks(exec_,
                 {blocks, quantiser_, tries_differences, source_field, peaks_.data(), headers});
  place_blocks(exec_, headers, blocks.count, word_rows_.data());
  const std::size_t bytes = is_in_place ? most_bytes : measured_bytes(blocks);

  const bool stays = arena_used_ + bytes <= arena_.size();
  std::byte* const snapshot = stays ? arena_.data() + arena_used_ : spill_.value().reserve(bytes);
  if (!is_in_place) copy_bytes(exec_, snapshot, headers, (blocks.count + 1) * sizeof(BlockHeader));
  pack_blocks(exec_, {blocks, source_field, headers,
                      reinterpret_cast<std::uint32_t*>(snapshot + blocks.header_bytes())});
  if (stays) {
    arena_used_ += bytes;
    entries_.push_back({blocks, snapshot, 0});
  } else {
    spill_->commit(forecast(level, bytes));
    entries_.push_back({blocks, nullptr, spill_->items() - 1});
  }
  traffic_.raw_bytes += domain.own(domain.aperture).cells() * sizeof(float);
  traffic_.stored_bytes += blocks.header_bytes();
}

std::size_t Snapshots::measured_bytes(const Blocks& blocks) const {
  BlockHeader end{};
  copy_bytes(exec_, &end, headers_.data() + blocks.count, sizeof end);
  exec_.fence();
  return blocks.bytes(end.first_word);
}

// Early snapshots are all wavefront, so this starts high, and the disk starts early.
double Snapshots::forecast(int level, std::size_t bytes) const {
  const Clock& clock = propagator_->clock;
  const auto cells_at = [&](int at) {
    return static_cast<double>(imaged_part(propagator_->domain, propagator_->active[at]).cells());
  };
  constexpr int samples = 16;
  const int levels_left = clock.steps - level;
  double cells = 0;
  for (int n = 0; n < samples; ++n)
    cells += cells_at(level + static_cast<int>(levels_left * (n + 0.5) / samples));
  return static_cast<double>(bytes) / max(cells_at(level), 1.0) * cells / samples * levels_left /
         clock.stride;
}

void Snapshots::correlate(int snapshot, const float* receiver_field, float* image,
                          float* illumination) {
  const Entry& entry = entries_[snapshot];
  const std::byte* const bytes =
      entry.resident != nullptr ? entry.resident : spill_.value().fetch(entry.item);
  correlate_blocks(exec_,
                   {entry.blocks, reinterpret_cast<const BlockHeader*>(bytes),
                    reinterpret_cast<const std::uint32_t*>(bytes + entry.blocks.header_bytes()),
                    receiver_field, image, illumination});
}

SnapshotTraffic Snapshots::traffic() const {
  SnapshotTraffic traffic = traffic_;
  traffic.stored_bytes += download(exec_, word_rows_)[0] * word_row_bytes;
  if (spill_) {
    traffic.disk_bytes = on_disk_ ? spill_->bytes_written() : 0;
    traffic.stalled_seconds = spill_->stalled_seconds();
  }
  return traffic;
}

}  // namespace lilliput::rtm
