#include "io/seismic/image_pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/seismic/checkpoint_folder.hpp"
#include "io/seismic/shot_work.hpp"
#include "physics/rtm/slabs.hpp"

namespace lilliput::io {
namespace {

enum class Holds : std::uint8_t { floats, digits };

std::string dataset_of(int bin) { return fmt::format("/bin{}", bin); }

/// `part` within a dataset that holds `box`.
hdf5::Block block_of(const CellBox& part, const CellBox& box, Holds holds) {
  hdf5::Block block;
  for (int axis = 0; axis < 3; ++axis) {
    block.first.push_back(part.low[axis] - box.low[axis]);
    block.count.push_back(part.size(axis));
  }
  if (holds == Holds::digits) {
    block.first.back() *= 2;
    block.count.back() *= 2;
  }
  return block;
}

void describe(hdf5::Writer& piece, int bin, const CellBox& box, int place) {
  piece.set(dataset_of(bin), "first_node", std::vector<double>(box.low, box.low + 3));
  piece.set(dataset_of(bin), "place", place);
}

[[noreturn]] void refuse(const hdf5::Reader& piece) {
  throw InputError{piece.path().string(), "this piece of the checkpoint is damaged",
                   "remove this file, and its shots will be run again"};
}

CellBox box_of(const hdf5::Reader& piece, int bin, Holds holds) {
  constexpr std::size_t longest = 1 << 22;
  const std::vector<double> first = piece.numbers(dataset_of(bin), "first_node");
  hdf5::Shape shape = piece.shape(dataset_of(bin));
  if (first.size() != 3 || shape.size() != 3) refuse(piece);
  if (holds == Holds::digits) shape.back() /= 2;
  CellBox box{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(first[axis] >= 0 && first[axis] < longest && shape[axis] < longest)) refuse(piece);
    box.low[axis] = static_cast<int>(first[axis]);
    box.high[axis] = box.low[axis] + static_cast<int>(shape[axis]);
  }
  return box;
}

}  // namespace

void save_shot_image(const rtm::ShotImage& shot, hdf5::Writer& piece) {
  std::uint32_t sum = 0;
  for (const rtm::ShotImage::Term& term : shot.terms) {
    const std::string dataset = dataset_of(term.bin);
    piece.create<float>(dataset, block_of(shot.box, shot.box, Holds::floats).count);
    describe(piece, term.bin, shot.box, term.place);
    piece.set(dataset, "gain", std::vector{term.gain});
    const float* values = term.values.data();
    for (const CellBox& slab : rtm::slabs_of(shot.box)) {
      sum += checksum(values, slab.cells());
      piece.fill(dataset, block_of(slab, shot.box, Holds::floats), values);
      values += slab.cells();
    }
  }
  piece.set("/", "checksum", sum);
}

bool shot_image_is_intact(const hdf5::Reader& piece, int bins) {
  std::uint32_t sum = 0;
  for (int bin = 0; bin < bins; ++bin) {
    if (!piece.integer(dataset_of(bin), "place")) continue;
    const CellBox box = box_of(piece, bin, Holds::floats);
    if (box.cells() * sizeof(float) > file_size(piece.path())) return false;
    for (const CellBox& slab : rtm::slabs_of(box)) {
      std::vector<float> values(slab.cells());
      piece.read(dataset_of(bin), block_of(slab, box, Holds::floats), values.data());
      sum += checksum(values.data(), values.size());
    }
  }
  return piece.integer("/", "checksum") == sum;
}

ImagePieces::ImagePieces(const std::vector<std::filesystem::path>& pieces, int bins)
    : by_bin_(bins), places_(bins, +rtm::Stack::no_place) {
  for (const std::filesystem::path& path : pieces) {
    const hdf5::Reader piece(path);
    for (int bin = 0; bin < bins; ++bin) {
      const std::optional<std::int64_t> place = piece.integer(dataset_of(bin), "place");
      if (!place) continue;
      if (std::abs(*place) > -rtm::Stack::no_place) refuse(piece);
      const std::vector<double> gain = piece.numbers(dataset_of(bin), "gain");
      by_bin_[bin].push_back(
          {path, box_of(piece, bin, gain.empty() ? Holds::digits : Holds::floats),
           static_cast<int>(*place), gain.empty() ? std::nullopt : std::optional(gain[0])});
      places_[bin] = std::max(places_[bin], static_cast<int>(*place));
    }
  }
}

// A job may have more pieces than a process may keep open.
void ImagePieces::add(int bin, rtm::Stack& stack) {
  for (const Term& term : by_bin_[bin]) {
    const CellBox part = intersection(term.box, stack.box());
    if (part.empty()) continue;
    const hdf5::Reader piece(term.path);
    if (term.gain) {
      values_.resize(part.cells());
      piece.read(dataset_of(bin), block_of(part, term.box, Holds::floats), values_.data());
      stack.add(part, values_.data(), *term.gain);
    } else {
      digits_.resize(2 * part.cells());
      piece.read(dataset_of(bin), block_of(part, term.box, Holds::digits), digits_.data());
      stack.add(part, term.place, digits_.data());
    }
  }
}

void ImagePieces::write_sum(hdf5::Writer& piece, const std::atomic<bool>& is_cancelled) {
  rtm::Stack stack(rtm::Stack::Threads::callers);
  for (int bin = 0; bin < static_cast<int>(by_bin_.size()); ++bin) {
    if (by_bin_[bin].empty()) continue;
    CellBox box = by_bin_[bin].front().box;
    for (const Term& term : by_bin_[bin]) box = hull(box, term.box);
    piece.create<std::int64_t>(dataset_of(bin), block_of(box, box, Holds::digits).count);
    describe(piece, bin, box, places_[bin]);
    for (const CellBox& slab : rtm::slabs_of(box)) {
      if (is_cancelled) throw Abandoned{};
      stack.reset(slab, places_[bin]);
      add(bin, stack);
      piece.fill(dataset_of(bin), block_of(slab, box, Holds::digits), stack.digits());
    }
  }
}

}  // namespace lilliput::io
