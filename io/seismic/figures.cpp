#include "io/seismic/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "io/seismic/volume.hpp"

namespace lilliput::io {
namespace {

double position(const PictureAxis& axis, std::size_t node) {
  return axis.first + axis.step * static_cast<double>(node);
}

std::size_t nearest_node(const PictureAxis& axis, double value) {
  const double node = std::round((value - axis.first) / axis.step);
  if (node >= 0 && node < static_cast<double>(axis.count)) return static_cast<std::size_t>(node);
  throw InputError{"--slice", fmt::format("{} = {} is outside the volume", axis.label, value),
                   fmt::format("choose from {} to {}", axis.first, position(axis, axis.count - 1))};
}

HeatMap blank_map(std::string title, const PictureAxis& across, const PictureAxis& down,
                  const Quantity& quantity) {
  return {std::move(title),
          across,
          down,
          std::vector<float>(across.count * down.count, INFINITY),
          quantity.unit,
          quantity.palette,
          true};
}

PictureAxis reversed(PictureAxis axis) {
  axis.first = position(axis, axis.count - 1);
  axis.step *= -1;
  return axis;
}

constexpr std::size_t gather_places = 11;
constexpr std::size_t columns_per_trace = 4;
constexpr std::size_t columns_between_gathers = 2;

}  // namespace

Axes axes_of(const std::vector<std::size_t>& shape, const std::vector<double>& spacing,
             const std::vector<double>& origin) {
  Axes axes;
  for (std::size_t n = 0; n < shape.size(); ++n) {
    const char* name = n + 1 == shape.size() ? "depth" : (n == 0 ? "x" : "y");
    axes.push_back({fmt::format("{} ({})", name, spacing.empty() ? "node" : "m"), shape[n],
                    origin.empty() ? 0 : origin[n], spacing.empty() ? 1 : spacing[n]});
  }
  return axes;
}

Axes axes_of(const rtm::Grid& grid, const MapFrame& frame) {
  MapPoint first = frame.origin();
  if (frame.rotation() != 0) first[0] = first[1] = 0;
  std::vector<double> origin(first.begin(), first.end());
  if (grid.dimensions == 2) origin.erase(origin.begin() + rtm::y_axis);
  return axes_of(shape_of(grid), spacing_of(grid), origin);
}

Sections::Sections(const Axes& axes, const Quantity& quantity, const std::vector<double>& through)
    : axes_(axes) {
  if (axes.size() == 2) {
    constexpr std::size_t most_columns = 8192;
    PictureAxis across = axes[0];
    thinning_ = divide_up(across.count, most_columns);
    across.count = divide_up(across.count, thinning_);
    across.step *= static_cast<double>(thinning_);
    maps_ = {blank_map(quantity.name, across, axes[1], quantity)};
    return;
  }
  for (const std::size_t fixed : {1, 0, 2}) {
    const PictureAxis& axis = axes[fixed];
    through_[fixed] = through.empty() ? axis.count / 2 : nearest_node(axis, through[fixed]);
    maps_.push_back(blank_map(
        fmt::format("{}, {} = {:.10g}", quantity.name, axis.label, position(axis, through_[fixed])),
        axes[fixed == 0 ? 1 : 0], fixed == 2 ? reversed(axes[1]) : axes[2], quantity));  // north up
  }
}

void Sections::add(std::size_t first_x, const std::vector<float>& planes) {
  const std::size_t nz = axes_.back().count;
  const std::size_t ny = axes_.size() == 3 ? axes_[1].count : 1;
  std::size_t x = first_x;
  for (auto plane = planes.data(); plane != planes.data() + planes.size(); plane += ny * nz, ++x) {
    if (x % thinning_ != 0) continue;
    std::copy_n(plane + through_[1] * nz, nz, &maps_[0].values[x / thinning_ * nz]);
    if (axes_.size() == 2) continue;
    if (x == through_[0]) std::copy_n(plane, ny * nz, maps_[1].values.begin());
    for (std::size_t y = 0; y < ny; ++y)
      maps_[2].values[x * ny + ny - 1 - y] = plane[y * nz + through_[2]];
  }
}

OffsetGathers::OffsetGathers(const Axes& axes, std::size_t classes) : axes_(axes) {
  PictureAxis across = axes.front();
  across.count = gather_places * (classes * columns_per_trace + columns_between_gathers);
  across.step *=
      static_cast<double>(axes.front().count - 1) / static_cast<double>(across.count - 1);
  map_ = blank_map("Image gathers: offset rises to the right in each", across, axes.back(),
                   {"", "amplitude", Palette::grey});
}

void OffsetGathers::add(std::size_t first_x, const std::vector<std::vector<float>>& by_offset) {
  const std::size_t nz = axes_.back().count;
  const std::size_t ny = axes_.size() == 3 ? axes_[1].count : 1;
  for (std::size_t place = 0; place < gather_places; ++place) {
    const std::size_t x = axes_.front().count * (2 * place + 1) / (2 * gather_places);
    float* column = &map_.values[place * map_.values.size() / gather_places];
    for (const std::vector<float>& planes : by_offset) {
      if (x < first_x || (x - first_x) * ny * nz >= planes.size()) break;
      for (std::size_t n = 0; n < columns_per_trace; ++n)
        column = std::copy_n(&planes[((x - first_x) * ny + ny / 2) * nz], nz, column);
    }
  }
}

}  // namespace lilliput::io
