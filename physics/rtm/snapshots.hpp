// The source wavefield of one shot, compressed and kept until the receivers' comes back to meet it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/rtm/blocks.hpp"
#include "physics/rtm/migration.hpp"
#include "physics/rtm/propagator.hpp"
#include "physics/rtm/spill.hpp"

namespace lilliput::rtm {

class Snapshots {
 public:
  /// Takes, once for the job, the room that the plan names.
  Snapshots(const Exec& exec, const Plan& plan, Scratch& disk);

  /// Forgets those that it holds, to take others of this shot.
  void restart(const Propagator& propagator);

  void take(int level, const float* source_field);

  /// Promises that each of those it holds will be correlated only once more.
  void expect_last_pass() {
    if (spill_) spill_->expect_last_pass();
  }

  /// Adds a snapshot times the receivers' field to the image, and its square to the illumination
  /// unless that is null. Snapshots count from 0, and are best asked for from last to first.
  void correlate(int snapshot, const float* receiver_field, float* image, float* illumination);

  [[nodiscard]] SnapshotTraffic traffic() const;

 private:
  struct Entry {
    Blocks blocks;
    const std::byte* resident;  ///< or null, and then it is an item of the spill
    int item;
  };

  /// Waits for `headers_`.
  [[nodiscard]] std::size_t measured_bytes(const Blocks& blocks) const;
  /// The bytes of the snapshots after this level, if they shrink as its own has.
  [[nodiscard]] double forecast(int level, std::size_t bytes) const;

  Exec exec_;
  Quantiser quantiser_;
  bool on_disk_;
  Array<std::byte> arena_;
  Array<std::uint64_t> word_rows_;  ///< of all snapshots so far
  std::size_t arena_used_ = 0;
  std::unique_ptr<Scratch> host_memory_;
  std::optional<Spill> spill_;
  const Propagator* propagator_ = nullptr;
  Array<float> peaks_;
  Array<BlockHeader> headers_;
  std::vector<Entry> entries_;
  SnapshotTraffic traffic_;  ///< without the word rows
};

}  // namespace lilliput::rtm
