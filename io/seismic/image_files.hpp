// Writes a migrated image: HDF5 with XDMF, or SEG-Y, and a picture beside either.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/segy/writer.hpp"
#include "io/seismic/map_frame.hpp"
#include "physics/rtm/image.hpp"

namespace lilliput::io {

/// Inlines count along the grid's x and crosslines along its y. A 2-D image is one inline.
struct LineNumbers {
  int first_inline = 1;
  int first_crossline = 1;
};

/// What is stored with the values.
struct ImageFacts {
  rtm::Grid grid;
  MapFrame frame;
  LineNumbers line_numbers;
  std::vector<double> offsets;  ///< the edges of the classes of Image::by_offset
  std::string job;              ///< the job file's text
  std::vector<std::string> settings;
  std::uint32_t fingerprint = 0;  ///< of all the inputs
};

/// Every file that `write_image` makes, the image first.
std::vector<std::filesystem::path> image_paths(const std::filesystem::path& output,
                                               const ImageFacts& facts);

/// For SEG-Y output: the stack's file or, if `gathers`, that of the offset classes.
segy::Description description_of(const std::filesystem::path& output, const ImageFacts& facts,
                                 bool gathers);

/// Whether `write_image` has run to its end for these very inputs.
bool image_is_written(const std::filesystem::path& output, const ImageFacts& facts);

/// Asks for each of the grid's slabs once, in order. The image itself is the last file to appear.
void write_image(const std::filesystem::path& output, const ImageFacts& facts,
                 const std::function<rtm::Image(const CellBox& slab)>& image_in);

}  // namespace lilliput::io
