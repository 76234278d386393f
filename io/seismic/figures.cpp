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

HeatMap slice(const std::vector<float>& values, const Axes& axes, const Quantity& quantity,
              std::size_t fixed, std::size_t node) {
  const std::array<std::size_t, 3> stride{axes[1].count * axes[2].count, axes[2].count, 1};
  const std::size_t across = fixed == 0 ? 1 : 0;
  const std::size_t down = fixed == 2 ? 1 : 2;
  HeatMap map{fmt::format("{}, {} = {:.10g}", quantity.name, axes[fixed].label,
                          position(axes[fixed], node)),
              axes[across],
              axes[down],
              {},
              quantity.unit,
              quantity.palette,
              true};
  const bool north_up = fixed == 2;
  for (std::size_t i = 0; i < map.across.count; ++i) {
    for (std::size_t j = 0; j < map.down.count; ++j) {
      const std::size_t row = north_up ? map.down.count - 1 - j : j;
      map.values.push_back(values[node * stride[fixed] + i * stride[across] + row * stride[down]]);
    }
  }
  if (north_up) {
    map.down.first = position(map.down, map.down.count - 1);
    map.down.step *= -1;
  }
  return map;
}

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

std::vector<Panel> sections(const std::vector<float>& values, const Axes& axes,
                            const Quantity& quantity, const std::vector<double>& through) {
  if (axes.size() == 2) {
    return {
        HeatMap{quantity.name, axes[0], axes[1], values, quantity.unit, quantity.palette, true}};
  }
  std::vector<Panel> panels;
  for (const std::size_t fixed : {1, 0, 2}) {
    const PictureAxis& axis = axes[fixed];
    const std::size_t node = through.empty() ? axis.count / 2 : nearest_node(axis, through[fixed]);
    panels.emplace_back(slice(values, axes, quantity, fixed, node));
  }
  return panels;
}

HeatMap offset_gathers(const std::vector<std::vector<float>>& by_offset, const Axes& axes) {
  constexpr std::size_t places = 11;
  constexpr std::size_t columns_per_trace = 4;
  const PictureAxis& x = axes.front();
  const std::size_t nz = axes.back().count;
  const std::size_t ny = axes.size() == 3 ? axes[1].count : 1;
  HeatMap map{"Image gathers: offset rises to the right in each",
              x,
              axes.back(),
              {},
              "amplitude",
              Palette::grey,
              true};
  for (std::size_t place = 0; place < places; ++place) {
    const std::size_t node = x.count * (2 * place + 1) / (2 * places);
    for (const std::vector<float>& part : by_offset) {
      const float* trace = &part[(node * ny + ny / 2) * nz];
      for (std::size_t n = 0; n < columns_per_trace; ++n) {
        map.values.insert(map.values.end(), trace, trace + nz);
      }
    }
    map.values.insert(map.values.end(), 2 * nz, INFINITY);  // a white gap
  }
  map.across.count = map.values.size() / nz;
  map.across.step *= static_cast<double>(x.count - 1) / static_cast<double>(map.across.count - 1);
  return map;
}

}  // namespace lilliput::io
