#include "io/seismic/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

/// Quicker shots are left to the system to write out, as waiting for the disk would slow them.
constexpr double seconds_worth_flushing = 10;

constexpr std::size_t many_pieces = 64;
constexpr std::uintmax_t many_bytes = std::uintmax_t{64} << 20U;

}  // namespace

Ledger::Ledger(const CheckpointFolder& folder, const ShotWork& work, Group crew,
               std::vector<Piece> inherited)
    : folder_(folder), work_(work), crew_(std::move(crew)), pieces_(std::move(inherited)) {}

void Ledger::record(std::vector<FinishedShot> shots) {
  for (FinishedShot& each : shots) {
    unsaved_.push_back({{each.shot, crew_.index(), crew_.count()},
                        std::move(each.save),
                        each.seconds > seconds_worth_flushing});
    ++shots_recorded_;
  }
  await_saving();
  std::vector<const Result*> results;  // with any whose failure `check` has reported
  for (const Result& result : unsaved_) results.push_back(&result);
  saving_count_ = results.size();
  saving_ = pool_.submit([this, results](int /*thread*/) {
    for (const Result* result : results) write(*result);
  });

  crew_.barrier();  // a sum may hold only shots of which the other ranks have saved their shares
  if (merging_.valid() && has_ended(merging_)) await_merging();
  if (merging_.valid() || !is_worth_merging()) return;
  merging_count_ = pieces_.size();
  merging_ = pool_.submit([this, pieces = pieces_](int /*thread*/) { merge(pieces); });
}

void Ledger::check() {
  if (saving_.valid() && has_ended(saving_)) await_saving();
}

void Ledger::close() {
  is_cancelled_ = true;
  if (merging_.valid()) await_merging();
  try {
    await_saving();
  } catch (const RunError&) {
    // The snapshots or a sum may have had the room that it needed.
  }
  for (; !unsaved_.empty(); unsaved_.pop_front()) {
    write(unsaved_.front());
    pieces_.push_back({unsaved_.front().share, false});
  }
}

void Ledger::write(const Result& result) const {
  folder_.write({result.share, false}, {result.share}, result.flushed, [&](hdf5::Writer& piece) {
    result.save(piece);
    if (result.flushed) work_.flush();
  });
}

void Ledger::await_saving() {
  if (!saving_.valid()) return;
  saving_.get();
  for (; saving_count_ > 0; --saving_count_, unsaved_.pop_front())
    pieces_.push_back({unsaved_.front().share, false});
}

// Merging rewrites the largest piece, so it waits until the others make up for that.
bool Ledger::is_worth_merging() {
  if (pieces_.size() < least_to_merge_ || pieces_.back().is_sum) return false;
  while (sizes_.size() < pieces_.size())
    sizes_.push_back(fs::file_size(folder_.path_of(pieces_[sizes_.size()])));
  const std::uintmax_t total = std::accumulate(sizes_.begin(), sizes_.end(), std::uintmax_t{0});
  return total >= 3 * *std::max_element(sizes_.begin(), sizes_.end()) &&
         (pieces_.size() >= many_pieces || total >= many_bytes);
}

void Ledger::merge(const std::vector<Piece>& pieces) const {
  std::vector<Share> shares;
  ShotWork::Paths paths;
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
    for (const Share& share : folder_.shares_in(*piece)) shares.push_back(share);
    paths.push_back(folder_.path_of(*piece));
  }
  work_.flush();
  folder_.write({shares.front(), true}, shares, /*flushed=*/true,
                [&](hdf5::Writer& sum) { work_.merge(paths, sum, is_cancelled_); });
  std::error_code left_for_recovery;
  for (const fs::path& path : paths) fs::remove(path, left_for_recovery);
}

void Ledger::await_merging() {
  try {
    merging_.get();
    pieces_.erase(pieces_.begin(),
                  pieces_.begin() + static_cast<std::ptrdiff_t>(merging_count_) - 1);
    pieces_.front().is_sum = true;
    sizes_.clear();
    least_to_merge_ = few_pieces;
  } catch (const Abandoned&) {
    // The pieces stay as they were.
  } catch (const Error& error) {
    log_warning(fmt::format("the checkpoint's pieces were not merged: {}: {}", error.place(),
                            error.cause()));
    least_to_merge_ = 2 * pieces_.size();
  }
}

}  // namespace lilliput::io
