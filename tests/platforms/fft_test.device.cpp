#include "platforms/fft.hpp"

#include <catch2/catch.hpp>
#include <complex>
#include <limits>
#include <random>

#include "core/array.hpp"
#include "platforms/signal_fft.hpp"

namespace lilliput {
namespace {

using Shape = std::array<int, 3>;

template <class Real>
std::vector<Real> noise(int count) {
  std::mt19937 random(4);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  std::vector<Real> values(count);
  for (Real& value : values) value = uniform(random);
  return values;
}

/// One mode, straight from the definition.
template <class Real>
std::complex<double> fourier_sum(const std::vector<Real>& grid, Shape shape, Shape mode) {
  std::complex<double> total;
  for (int i = 0; i < static_cast<int>(grid.size()); ++i) {
    const Shape point = {i / shape[2] / shape[1], i / shape[2] % shape[1], i % shape[2]};
    double turns = 0;
    for (int axis = 0; axis < 3; ++axis) turns += 1.0 * mode[axis] * point[axis] / shape[axis];
    total += double{grid[i]} * std::polar(1.0, -2 * pi * turns);
  }
  return total;
}

TEMPLATE_TEST_CASE("The 3-D transform is the Fourier sum, also inside a graph", "[fft]", float,
                   double) {
  const Shape shape = GENERATE(Shape{4, 10, 8}, Shape{3, 5, 7});
  const int points = shape[0] * shape[1] * shape[2];
  const int row = shape[2] / 2 + 1;
  const int modes = shape[0] * shape[1] * row;
  const double margin = 2.0 * points * std::numeric_limits<TestType>::epsilon();

  const Stream stream;
  const Exec& exec = stream.exec();
  const auto values = noise<TestType>(points);
  const auto grid = upload(exec, "grid", values);
  const auto spectrum = allocate<TestType>("spectrum", 2 * Index{modes});
  const RealFft3<TestType> fft(exec, shape, grid.data(), spectrum.data());

  fft.forward();
  const auto found = download(exec, spectrum);
  for (int m = 0; m < modes; ++m) {
    const auto expected =
        fourier_sum(values, shape, {m / row / shape[1], m / row % shape[1], m % row});
    CHECK(std::abs(std::complex<double>(found[2 * m], found[2 * m + 1]) - expected) < margin);
  }

  Graph(exec, [&] { fft.inverse(); }).replay();
  const auto returned = download(exec, grid);
  for (int i = 0; i < points; ++i) CHECK(std::abs(returned[i] / points - values[i]) < margin);
}

TEST_CASE("The 1-D transform is the Fourier sum", "[fft]") {
  const int length = GENERATE(1, 12, 17);
  const auto values = noise<double>(length);
  SignalFft fft(length);
  std::copy(values.begin(), values.end(), fft.samples());
  fft.forward();
  for (int k = 0; k < fft.frequencies(); ++k) {
    CHECK(std::abs(fft.spectrum()[k] - fourier_sum(values, {1, 1, length}, {0, 0, k})) < 1e-12);
  }
  fft.inverse();
  for (int t = 0; t < length; ++t) CHECK(fft.samples()[t] == Approx(length * values[t]));
}

TEST_CASE("Fast lengths have small factors", "[fft]") {
  CHECK(fast_fft_length(64) == 64);
  CHECK(fast_fft_length(65) == 70);
  CHECK(fast_fft_length(1009) == 1024);
}

}  // namespace
}  // namespace lilliput
