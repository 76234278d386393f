// A small survey over one flat reflector, run through the program.
#pragma once

#include <catch2/catch.hpp>
#include <cmath>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/segy_bytes.hpp"

namespace lilliput::test {

class SeismicScene {
 public:
  static constexpr int nx = 61;
  static constexpr int nz = 41;
  static constexpr int first_fast_node = 25;  ///< so the reflector is at 245 m
  static constexpr const char* job = R"([model]
vp = "vp.bin"
shape = [61, 41]
spacing = [10, 10]
[source]
frequency = 18
delay = 0.08
[survey]
sources = { first = [200, 20], step = [100, 0], count = 3 }
receivers = { first = [0, 20], step = [20, 0], count = 31 }
duration = 0.5
sample_interval = 0.004
[data]
shots = "shots.sgy"
[image]
output = "image.h5"
direct_mute = 2000
)";

  SeismicScene() {
    box.write("job.toml", job);
    write_speeds(2400);
  }

  void write_speeds(float below) const {
    Bytes speeds{"", /*big_endian=*/false};
    for (int cell = 0; cell < nx * nz; ++cell) {
      speeds.append(4, bits_of<std::int32_t>(cell % nz < first_fast_node ? 2000.0F : below));
    }
    box.write("vp.bin", speeds.text);
  }

  /// The options for settings that hold no single quote.
  static std::string set(const std::vector<std::string>& settings) {
    std::string options;
    for (const std::string& setting : settings) options += " --set '" + setting + "'";
    return options;
  }

  Outcome attempt(const std::string& arguments, const std::string& prefix = "") const {
    return box.lilliput(arguments, prefix.empty() ? "OMP_NUM_THREADS=1" : prefix);
  }

  /// Must succeed; gives the log.
  std::string run(const std::string& arguments, const std::string& prefix = "") const {
    const Outcome outcome = attempt(arguments, prefix);
    INFO(arguments << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  /// Must be refused as bad input; gives the message.
  std::string refusal(const std::string& arguments, const std::string& prefix = "") const {
    const Outcome outcome = attempt(arguments, prefix);
    INFO(arguments << "\n" << outcome.err);
    REQUIRE(outcome.status == 2);
    return outcome.err;
  }

  [[nodiscard]] std::vector<float> image(const std::string& dataset = "/image") const {
    return io::hdf5::Reader(box / "image.h5").read(dataset);
  }

  /// Migrates in the upper layer's speed.
  std::vector<float> migrated(const std::string& options = "",
                              const std::string& prefix = "") const {
    run("migrate job.toml --set model.vp=2000 " + options, prefix);
    return image();
  }

  Sandbox box;
};

inline double relative_difference(const std::vector<float>& values,
                                  const std::vector<float>& reference) {
  REQUIRE(values.size() == reference.size());
  double error = 0;
  double norm = 0;
  for (std::size_t n = 0; n < values.size(); ++n) {
    error += std::pow(values[n] - reference[n], 2);
    norm += std::pow(reference[n], 2);
  }
  return std::sqrt(error / norm);
}

}  // namespace lilliput::test
