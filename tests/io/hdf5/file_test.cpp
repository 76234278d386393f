#include "io/hdf5/file.hpp"

#include <hdf5.h>

#include <array>
#include <catch2/catch.hpp>

#include "tests/support/sandbox.hpp"

namespace lilliput::test {
namespace {

namespace hdf5 = io::hdf5;
using Catch::Contains;

TEST_CASE("HDF5 is read from any numeric type of either byte order", "[hdf5]") {
  const Sandbox box;
  const std::array<hsize_t, 2> shape{2, 3};
  const std::vector<float> values{1500, 1600, -3, 4, 5, 6};
  for (const hid_t type : {H5T_IEEE_F32BE, H5T_IEEE_F64BE, H5T_IEEE_F64LE, H5T_STD_I16BE}) {
    {
      const hdf5::Handle file(H5Fcreate((box / "a.h5").c_str(), H5F_ACC_TRUNC, 0, 0));
      const hdf5::Handle group(H5Gcreate2(file.id(), "fields", 0, 0, 0));
      const hdf5::Handle space(H5Screate_simple(2, shape.data(), nullptr));
      const hdf5::Handle data(H5Dcreate2(group.id(), "vp", type, space.id(), 0, 0, 0));
      REQUIRE(H5Dwrite(data.id(), H5T_NATIVE_FLOAT, 0, 0, 0, values.data()) >= 0);
    }
    const hdf5::Reader reader(box / "a.h5");
    CHECK(reader.shape("/fields/vp") == hdf5::Shape{2, 3});
    CHECK(reader.read("/fields/vp") == values);
    CHECK_THROWS_WITH(reader.shape("/vp"), Contains("no dataset /vp") && Contains("/fields/vp"));
  }
}

TEST_CASE("HDF5 is written little-endian, slab by slab, with attributes", "[hdf5]") {
  const Sandbox box;
  const std::vector<float> first{1, 2};
  const std::vector<float> second{3, 4};
  hdf5::Writer writer(box / "a.h5");
  writer.create<float>("/both", {2, 2});
  writer.fill("/both", {{1, 0}, {1, 2}}, second.data());
  writer.fill("/both", {{0, 0}, {1, 2}}, first.data());
  writer.set("/both", "spacing", std::vector<double>{7.5, 5});
  writer.set("/", "job", std::string(100000, 'x'));
  writer.close();

  const hdf5::Reader reader(box / "a.h5");
  CHECK(reader.read("/both") == std::vector<float>{1, 2, 3, 4});
  CHECK(reader.numbers("/both", "spacing") == std::vector<double>{7.5, 5});
  CHECK(reader.numbers("/both", "absent").empty());
  CHECK(box.read("a.h5").find(std::string("\0\0\x80\x3F\0\0\0\x40", 8)) != std::string::npos);
}

TEST_CASE("A file that is not HDF5 is refused by name", "[hdf5]") {
  const Sandbox box;
  CHECK_THROWS_WITH(hdf5::Reader(box.write("a.h5", "text")), Contains("a.h5") && Contains("HDF5"));
  CHECK_THROWS_WITH(hdf5::Reader(box / "b.h5"), Contains("No such file"));
}

}  // namespace
}  // namespace lilliput::test
