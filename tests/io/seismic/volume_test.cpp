#include "io/seismic/volume.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "core/error.hpp"
#include "io/segy/writer.hpp"
#include "platforms/byte_order.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io {
namespace {

const rtm::Grid grid{3, {4, 3, 5}, {1, 1, 1}};

/// Each node holds its own number, from 1.
void write_in_every_format(const test::Sandbox& box) {
  std::vector<float> values(grid.cells());
  std::iota(values.begin(), values.end(), 1);
  hdf5::Writer(box / "v.h5").write("/v", shape_of(grid), values.data());
  segy::Writer traces(OpenFile::for_writing(box / "v.sgy"), {5, 1000, {}, 1, {}});
  traces.write_file_header();
  for (std::size_t first = 0; first < values.size(); first += 5) traces.add_trace(&values[first]);
  traces.flush();
  std::string bytes(values.size() * sizeof(float), '\0');
  encode(values.data(), bytes.data(), values.size(), ByteOrder::little);
  box.write("v.bin", bytes);
}

TEST_CASE("Any box of a model is read from any format, until the file changes", "[volume]") {
  const test::Sandbox box;
  write_in_every_format(box);
  const VolumeFile file(box / GENERATE("v.bin", "v.sgy", "v.h5:/v"));
  const rtm::Volume volume = file.open(grid);
  CHECK(rtm::values_in(volume, {{1, 1, 2}, {3, 2, 4}}) == std::vector<float>{23, 24, 38, 39});
  CHECK(rtm::values_in(volume, {{2, 0, 4}, {4, 3, 5}}) ==
        std::vector<float>{35, 40, 45, 50, 55, 60});
  CHECK(rtm::values_in(volume, rtm::all_nodes(grid)) == file.read(shape_of(grid)));

  last_write_time(file.path(), last_write_time(file.path()) + std::chrono::seconds(1));
  CHECK_THROWS_AS(rtm::values_in(volume, rtm::all_nodes(grid)), RunError);
}

}  // namespace
}  // namespace lilliput::io
