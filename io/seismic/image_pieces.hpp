// A migration's terms, as the pieces of its checkpoint hold them.
#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "io/hdf5/file.hpp"
#include "physics/rtm/image.hpp"
#include "physics/rtm/stack.hpp"

namespace lilliput::io {

void save_shot_image(const rtm::ShotImage& shot, hdf5::Writer& piece);

/// Whether the values of a piece that `save_shot_image` wrote are all there.
bool shot_image_is_intact(const hdf5::Reader& piece, int bins);

/// Reads them a box at a time. Throws InputError if a piece is damaged.
class ImagePieces {
 public:
  ImagePieces(const std::vector<std::filesystem::path>& pieces, int bins);

  /// The highest of each bin.
  [[nodiscard]] const std::vector<int>& places() const { return places_; }
  void add(int bin, rtm::Stack& stack);
  /// Throws Abandoned soon after `is_cancelled` is set.
  void write_sum(hdf5::Writer& piece, const std::atomic<bool>& is_cancelled);

 private:
  struct Term {
    std::filesystem::path path;
    CellBox box;
    int place;
    std::optional<double> gain;  ///< of one shot's floats; a sum has digits, and none
  };

  std::vector<std::vector<Term>> by_bin_;
  std::vector<int> places_;
  std::vector<float> values_;
  std::vector<std::int64_t> digits_;
};

}  // namespace lilliput::io
