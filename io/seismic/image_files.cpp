#include "io/seismic/image_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <memory>
#include <optional>

#include "core/background.hpp"
#include "core/error.hpp"
#include "core/runtime.hpp"
#include "io/files/staged_file.hpp"
#include "io/hdf5/file.hpp"
#include "io/segy/writer.hpp"
#include "io/seismic/figures.hpp"
#include "io/seismic/volume.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

/// Rises when a reader of the HDF5 image would have to change.
constexpr int image_format_version = 1;

fs::path beside(const fs::path& output, const std::string& ending) {
  return fs::path(output).replace_extension() += ending;
}

fs::path gathers_path(const fs::path& output) {
  return beside(output, "-gathers" + output.extension().string());
}

/// One number for each axis of the grid.
std::vector<double> origin_of(const ImageFacts& facts) {
  const MapPoint& origin = facts.frame.origin();
  if (facts.grid.dimensions == 2) return {origin[0], origin[2]};
  return {origin.begin(), origin.end()};
}

void describe_dataset(hdf5::Writer& file, const std::string& dataset, const ImageFacts& facts,
                      const std::string& outer_axis) {
  const MapPoint& on_map = facts.frame.origin();
  file.set(dataset, "axes", outer_axis + (facts.grid.dimensions == 2 ? "x z" : "x y z"));
  file.set(dataset, "units", "arbitrary");
  file.set(dataset, "length_units", "m");
  file.set(dataset, "spacing", spacing_of(facts.grid));
  file.set(dataset, "origin", origin_of(facts));
  file.set(dataset, "map_origin", std::vector<double>(on_map.begin(), on_map.end()));
  file.set(dataset, "rotation_degrees", std::vector<double>{facts.frame.rotation()});
}

std::size_t classes_of(const ImageFacts& facts) {
  return facts.offsets.empty() ? 0 : facts.offsets.size() - 1;
}

/// A file that takes the image a slab at a time.
class ImageFile {
 public:
  virtual ~ImageFile() = default;
  virtual void add(const CellBox& slab, const rtm::Image& image) = 0;
  virtual void commit() = 0;
};

class Hdf5Image final : public ImageFile {
 public:
  Hdf5Image(const fs::path& output, const ImageFacts& facts)
      : grid_(facts.grid), staged_(output), file_(staged_.path()) {
    file_.set("/", "format_version", image_format_version);
    file_.set("/", "program", "lilliput " + lilliput_version());
    file_.set("/", "fingerprint", facts.fingerprint);
    file_.set("/", "job", facts.job);
    file_.set("/", "settings", fmt::format("{}", fmt::join(facts.settings, "\n")));
    Shape shape = shape_of(facts.grid);
    file_.create<float>("/image", shape);
    describe_dataset(file_, "/image", facts, "");
    if (facts.offsets.empty()) return;
    shape.insert(shape.begin(), classes_of(facts));
    file_.create<float>("/gathers", shape);
    describe_dataset(file_, "/gathers", facts, "offset ");
    file_.set("/gathers", "offset_edges", facts.offsets);
  }

  void add(const CellBox& slab, const rtm::Image& image) override {
    hdf5::Block block = block_of(slab, grid_);
    file_.fill("/image", block, image.stack.data());
    block.first.insert(block.first.begin(), 0);
    block.count.insert(block.count.begin(), 1);
    for (const std::vector<float>& part : image.by_offset) {
      file_.fill("/gathers", block, part.data());
      ++block.first[0];
    }
  }

  void commit() override {
    file_.close();
    staged_.commit();
  }

 private:
  rtm::Grid grid_;
  StagedFile staged_;
  hdf5::Writer file_;
};

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '&' || c == '<' || c == '>' ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return escaped;
}

/// XDMF lists every axis slowest first and calls the fastest X, so a viewer's X is our depth.
std::string xdmf_of(const fs::path& output, const ImageFacts& facts) {
  const bool flat = facts.grid.dimensions == 2;
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<Xdmf Version="2.0">
  <Domain>
    <Grid Name="image" GridType="Uniform">
      <Topology TopologyType="{0}DCoRectMesh" Dimensions="{1}"/>
      <Geometry GeometryType="{2}">
        <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="{0}">{3}</DataItem>
        <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="{0}">{4}</DataItem>
      </Geometry>
      <Attribute Name="image" AttributeType="Scalar" Center="Node">
        <DataItem Format="HDF" NumberType="Float" Precision="4" Dimensions="{1}">{5}:/image</DataItem>
      </Attribute>
    </Grid>
  </Domain>
</Xdmf>
)",
      facts.grid.dimensions, fmt::format("{}", fmt::join(shape_of(facts.grid), " ")),
      flat ? "ORIGIN_DXDY" : "ORIGIN_DXDYDZ", fmt::join(origin_of(facts), " "),
      fmt::join(spacing_of(facts.grid), " "), xml_text(output.filename().string()));
}

std::vector<std::string> cards_of(const ImageFacts& facts, bool gathers) {
  const rtm::Grid& grid = facts.grid;
  const MapPoint& origin = facts.frame.origin();
  return {gathers ? "Image gathers in depth, by offset (byte 37: the middle of each class)"
                  : "Reverse time migration: image in depth",
          fmt::format("Depth interval {:g} m, stored in millimetres. First depth {:g} m (byte 109)",
                      grid.spacing[rtm::z_axis], origin[2]),
          "Inline: byte 189. Crossline: 193. CDP: 21. CDP x, y: 181, 185. Scalar: 71",
          fmt::format("Nodes {}, spacing {} m", fmt::join(shape_of(grid), " x "),
                      fmt::join(spacing_of(grid), " x ")),
          fmt::format("First node at x {:.2f}, y {:.2f}. Grid turned {:g} degrees from x to y",
                      origin[0], origin[1], facts.frame.rotation()),
          "A rise in velocity with depth is a positive peak"};
}

/// The first depth goes where a time section has its delay, in whole metres if it is one.
void set_first_depth(const segy::NewHeader& header, double depth) {
  int divisor = 1;
  while (divisor < 100 && depth * divisor != std::round(depth * divisor) &&
         std::abs(depth) * divisor * 10 < INT16_MAX) {
    divisor *= 10;
  }
  header.set(segy::HeaderMap{}.delay, std::lround(depth * divisor));
  header.set(segy::trace_field::time_scalar, divisor == 1 ? 1 : -divisor);
}

void set_position(const segy::NewHeader& header, int x, int y, const ImageFacts& facts) {
  const rtm::Grid& grid = facts.grid;
  const MapPoint at = facts.frame.to_map({x * grid.spacing[0], y * grid.spacing[1], 0});
  const bool flat = grid.dimensions == 2;
  segy::set_geometry(header, {0, {at[0], at[1], 0}, {at[0], at[1], 0}, 0});
  header.set(segy::trace_field::cdp, std::int64_t{x} * grid.shape[rtm::y_axis] + y + 1);
  header.set(segy::trace_field::cdp_x, segy::centimetres(at[0]));
  header.set(segy::trace_field::cdp_y, segy::centimetres(at[1]));
  header.set(segy::trace_field::in_line, facts.line_numbers.first_inline + (flat ? 0 : x));
  header.set(segy::trace_field::cross_line, facts.line_numbers.first_crossline + (flat ? x : y));
  set_first_depth(header, at[2]);
}

/// At each position, one trace of the stack or one of each offset class.
class SegyImage final : public ImageFile {
 public:
  SegyImage(const fs::path& path, const ImageFacts& facts, bool gathers)
      : facts_(facts),
        gathers_(gathers),
        staged_(path),
        file_(OpenFile::for_writing(staged_.path()), description_of(path, facts, gathers)) {
    file_.write_file_header();
  }

  void add(const CellBox& slab, const rtm::Image& image) override {
    for (int x = slab.low[rtm::x_axis]; x < slab.high[rtm::x_axis]; ++x) {
      for (int y = 0; y < slab.high[rtm::y_axis]; ++y) {
        for (std::size_t n = 0; n < (gathers_ ? image.by_offset.size() : 1); ++n) {
          const std::vector<float>& values = gathers_ ? image.by_offset[n] : image.stack;
          const segy::NewHeader header = file_.add_trace(&values[slab.index(x, y, 0)]);
          set_position(header, x, y, facts_);
          header.set(segy::trace_field::number_in_cdp, n + 1);
          if (!gathers_) continue;
          header.set(segy::trace_field::offset,
                     std::lround((facts_.offsets[n] + facts_.offsets[n + 1]) / 2));
        }
      }
    }
  }

  void commit() override {
    file_.flush();
    staged_.commit();
  }

 private:
  const ImageFacts& facts_;
  bool gathers_;
  StagedFile staged_;
  segy::Writer file_;
};

class ImagePicture final : public ImageFile {
 public:
  ImagePicture(fs::path path, const ImageFacts& facts)
      : path_(std::move(path)),
        axes_(axes_of(facts.grid, facts.frame)),
        sections_(axes_, {"Migrated image", "amplitude", Palette::grey}) {
    if (!facts.offsets.empty()) gathers_.emplace(axes_, classes_of(facts));
  }

  void add(const CellBox& slab, const rtm::Image& image) override {
    sections_.add(slab.low[rtm::x_axis], image.stack);
    if (gathers_) gathers_->add(slab.low[rtm::x_axis], image.by_offset);
  }

  void commit() override {
    std::vector<Panel> panels(sections_.maps().begin(), sections_.maps().end());
    if (gathers_) panels.emplace_back(gathers_->map());
    write_png(path_, panels, columns_for(axes_));
  }

 private:
  fs::path path_;
  Axes axes_;
  Sections sections_;
  std::optional<OffsetGathers> gathers_;
};

}  // namespace

std::vector<fs::path> image_paths(const fs::path& output, const ImageFacts& facts) {
  std::vector<fs::path> paths{output, beside(output, ".png")};
  if (hdf5::has_hdf5_name(output)) {
    paths.push_back(beside(output, ".xdmf"));
  } else if (!facts.offsets.empty()) {
    paths.push_back(gathers_path(output));
  }
  return paths;
}

segy::Description description_of(const fs::path& output, const ImageFacts& facts, bool gathers) {
  return {static_cast<std::size_t>(facts.grid.shape[rtm::z_axis]),
          facts.grid.spacing[rtm::z_axis] * 1000,
          gathers ? segy::Sorting::cdp : segy::Sorting::stacked,
          gathers ? classes_of(facts) : 1,
          cards_of(facts, gathers),
          segy::has_seismic_unix_name(output),
          facts.fingerprint};
}

bool image_is_written(const fs::path& output, const ImageFacts& facts) {
  try {
    if (segy::has_segy_name(output))
      return segy::read_layout(output).fingerprint == facts.fingerprint;
    return hdf5::Reader(output).integer("/", "fingerprint") == facts.fingerprint;
  } catch (const InputError&) {
    return false;
  }
}

void write_image(const fs::path& output, const ImageFacts& facts,
                 const std::function<rtm::Image(const CellBox& slab)>& image_in) {
  for (const fs::path& path : image_paths(output, facts)) remove_leftovers(path);
  std::vector<std::unique_ptr<ImageFile>> files;
  files.push_back(std::make_unique<ImagePicture>(beside(output, ".png"), facts));
  const bool is_hdf5 = hdf5::has_hdf5_name(output);
  if (is_hdf5) {
    files.push_back(std::make_unique<Hdf5Image>(output, facts));
  } else {
    if (!facts.offsets.empty())
      files.push_back(std::make_unique<SegyImage>(gathers_path(output), facts, /*gathers=*/true));
    files.push_back(std::make_unique<SegyImage>(output, facts, /*gathers=*/false));
  }
  Background writer(0);  // a slab is written while the next is made
  for (const CellBox& slab : rtm::slabs_of(rtm::all_nodes(facts.grid))) {
    writer.post(slab.cells(), [&files, slab, image = image_in(slab)] {
      for (const auto& file : files) file->add(slab, image);
    });
  }
  writer.finish();
  if (is_hdf5) write_file(beside(output, ".xdmf"), xdmf_of(output, facts));
  for (const auto& file : files) file->commit();
}

}  // namespace lilliput::io
