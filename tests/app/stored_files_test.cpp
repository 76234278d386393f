// What an earlier version wrote must still open. stored/make wrote these files.
#include <catch2/catch.hpp>

#include "io/amber/netcdf.hpp"
#include "io/amber/restart.hpp"
#include "io/segy/reader.hpp"
#include "tests/app/seismic_scene.hpp"

namespace lilliput::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

/// The numerics may improve; a shot that was lost or misread would change much more.
constexpr double allowed_change = 0.02;

struct StoredFiles : Sandbox {
  StoredFiles() {
    fs::copy(fixture("app/stored/version-1"), path(), fs::copy_options::recursive);
    fs::copy(fixture("app/sander/peptide.prmtop"), *this / "prmtop");
    fs::copy(fixture("app/sander/peptide.rst7"), *this / "inpcrd");
  }

  std::string run(const std::string& arguments) const {
    const Outcome outcome = lilliput(arguments, "OMP_NUM_THREADS=1");
    INFO(arguments << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  [[nodiscard]] std::vector<float> image(const std::string& name) const {
    return io::hdf5::Reader(*this / name).read("/image");
  }

  [[nodiscard]] std::vector<float> samples(const std::string& name) const {
    io::segy::Reader reader(io::segy::read_layout(*this / name));
    const std::size_t length = reader.layout().samples;
    std::vector<float> all(reader.layout().traces * length);
    reader.for_each([&](const auto& trace) { trace.decode(&all[trace.index() * length]); });
    return all;
  }

  [[nodiscard]] std::vector<float> velocities(const std::string& name) const {
    std::vector<float> all;
    for (const md::Point& velocity : io::amber::read_restart(*this / name, 415).velocities) {
      all.insert(all.end(), velocity.begin(), velocity.end());
    }
    return all;
  }
};

TEST_CASE("Stored gathers migrate to the stored image, which is known and drawn", "[app][stored]") {
  const StoredFiles stored;
  const std::string image = stored.read("image.h5");
  CHECK_THAT(stored.run("migrate job.toml --resume"), !Contains("wrote"));
  stored.run("plot image.h5");
  CHECK((stored.read("image.h5") == image));
  stored.run("migrate job.toml --set image.output=new.h5");
  CHECK(relative_difference(stored.image("new.h5"), stored.image("image.h5")) < allowed_change);
}

TEST_CASE("Stored seismic checkpoints resume, and keep their shots", "[app][stored]") {
  const StoredFiles stored;
  const auto keeps_shots = Contains("going on after 3 of 8 shots");
  CHECK_THAT(stored.run("model job.toml --set data.shots=stopped.sgy --resume"), keeps_shots);
  CHECK(relative_difference(stored.samples("stopped.sgy"), stored.samples("shots.sgy")) <
        allowed_change);
  CHECK_THAT(stored.run("migrate job.toml --set image.output=stopped.h5 --resume"), keeps_shots);
  CHECK(relative_difference(stored.image("stopped.h5"), stored.image("image.h5")) < allowed_change);
}

TEST_CASE("A stored MD checkpoint resumes, and its restart starts a run", "[app][stored]") {
  const StoredFiles stored;
  stored.run("md -c restrt -o next.out -r next -x next.nc --dry-run");
  stored.run("md -o whole.out -r whole -x whole.nc");
  CHECK_THAT(stored.run("md --resume"), Contains("resuming after step"));
  CHECK(relative_difference(stored.velocities("restrt"), stored.velocities("whole")) <
        allowed_change);
  CHECK(io::amber::NetcdfFile::open(stored / "mdcrd", false).length("frame") == 4);
}

}  // namespace
}  // namespace lilliput::test
