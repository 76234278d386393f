// One rank's pieces of the checkpoint.
#pragma once

#include <deque>
#include <future>
#include <vector>

#include "core/thread_pool.hpp"
#include "io/seismic/checkpoint_folder.hpp"
#include "io/seismic/shot_work.hpp"

namespace lilliput::io {

/// Saves each shot as a piece, and merges pieces when they take much more room than their sum
/// would. Both go on while the next shots run.
class Ledger {
 public:
  static constexpr std::size_t few_pieces = 8;  ///< fewer are never merged

  /// `inherited` are pieces of earlier runs that no other rank has.
  Ledger(const CheckpointFolder& folder, const ShotWork& work, Group crew,
         std::vector<Piece> inherited);
  ~Ledger() { is_cancelled_ = true; }

  /// Collective over the crew. Waits until the shots before are saved.
  void record(std::vector<FinishedShot> shots);
  /// Throws if saving has failed.
  void check();
  /// Gives up any merging, and returns when every shot is saved. Tries again one that failed.
  void close();

  [[nodiscard]] std::int64_t shots_recorded() const { return shots_recorded_; }
  /// After `close`.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  struct Result {
    Share share;
    ShotWork::Save save;
    bool flushed;
  };

  void write(const Result& result) const;
  void await_saving();
  [[nodiscard]] bool is_worth_merging();
  void merge(const std::vector<Piece>& pieces) const;
  void await_merging();

  const CheckpointFolder& folder_;
  const ShotWork& work_;
  Group crew_;
  std::int64_t shots_recorded_ = 0;
  std::deque<Result> unsaved_;
  std::vector<Piece> pieces_;          ///< oldest first
  std::vector<std::uintmax_t> sizes_;  ///< of the first pieces' files
  std::size_t saving_count_ = 0;       ///< of the first that are unsaved
  std::size_t merging_count_ = 0;      ///< of the first pieces
  std::size_t least_to_merge_ = few_pieces;
  std::future<void> saving_;
  std::future<void> merging_;
  std::atomic<bool> is_cancelled_ = false;
  ThreadPool pool_{2};  ///< last, so that its threads end before what they use
};

}  // namespace lilliput::io
