#include "physics/rtm/medium.hpp"

#include <algorithm>
#include <cmath>

#include "physics/rtm/codes.hpp"
#include "physics/rtm/sizes.hpp"

namespace lilliput::rtm {
namespace {

constexpr int tile = 1 << tile_bits;

/// A property as given, where the device can read it.
struct Given {
  const float* values;
  float uniform;

  LILLIPUT_INLINE float operator[](Index node) const {
    return values != nullptr ? values[node] : uniform;
  }
};

/// The coefficients of one cell: the three scalars in the order of `Coefficients`, then the axis.
struct Sample {
  static constexpr int scalars = 3;
  static constexpr int count = 6;
  float values[count];
};

/// 0 up to `from`, 1 from `to` on, and smooth between.
LILLIPUT_INLINE float ramp(float value, float from, float to) {
  const float t = min(max((value - from) / (to - from), 0.0F), 1.0F);
  return t * t * (3 - 2 * t);
}

/// Turns what the user gave into coefficients.
struct Recipe {
  Physics physics;
  Box aperture;
  Index origin;  ///< of the given values: where the grid's cell (0, 0, 0) would be
  Index plane;
  int row;
  Given vp, epsilon, delta, theta, phi;
  float dt_over_h;
  float transition[3];  ///< cells
  float source[3];      ///< cells
  float spacing[3];     ///< in units of the elliptic zone's radius

  LILLIPUT_INLINE Sample operator()(int x, int y, int z) const {
    const int cell[3] = {x, y, abs(z)};  // mirrored above a free surface
    int inside[3];
    for (int axis = 0; axis < 3; ++axis) {
      inside[axis] = min(max(cell[axis], aperture.low[axis]), aperture.high[axis] - 1);
    }
    const Index node =
        origin + inside[x_axis] * plane + Index{inside[y_axis]} * row + inside[z_axis];
    const float courant = vp[node] * dt_over_h;
    Sample sample{{courant * courant}};
    if (physics != Physics::isotropic) add_thomsen(sample, node, cell, inside);
    if (physics == Physics::tti && !in_layer(cell, inside)) add_axis(sample, node);
    if (z < 0) sample.values[5] = -sample.values[5];
    return sample;
  }

  /// Anisotropy fades towards the absorbing layers. Around the source it is elliptic, as only such
  /// a medium has no shear artefact to excite, and slowed so as to keep its mean speed.
  LILLIPUT_INLINE void add_thomsen(Sample& sample, Index node, const int* cell,
                                   const int* inside) const {
    float strength = 1;
    float squared_distance = 0;
    for (int axis = 0; axis < 3; ++axis) {
      strength *= 1 - ramp(static_cast<float>(abs(cell[axis] - inside[axis])), 0, transition[axis]);
      const float distance = (static_cast<float>(cell[axis]) - source[axis]) * spacing[axis];
      squared_distance += distance * distance;
    }
    const float given_excess = max(epsilon[node] - delta[node], 0.0F);
    const float excess = given_excess * ramp(sqrt(squared_distance), 0.4F, 1);
    sample.values[0] *= 1 - strength * (given_excess - excess) / (4 + 4 * epsilon[node]);
    sample.values[1] = sqrt(1 + 2 * strength * (epsilon[node] - excess));
    sample.values[2] = 2 * strength * excess;
  }

  /// The layers get no axis, and so no derivative that they do not stretch.
  LILLIPUT_INLINE bool in_layer(const int* cell, const int* inside) const {
    bool beyond = false;
    for (int axis = 0; axis < 3; ++axis)
      beyond |= static_cast<float>(abs(cell[axis] - inside[axis])) > transition[axis];
    return beyond;
  }

  LILLIPUT_INLINE void add_axis(Sample& sample, Index node) const {
    constexpr auto radians = static_cast<float>(pi / 180);
    constexpr float length = 1 - 4e-7F;  // so that rounding leaves it below 1
    const float across = length * sinf(theta[node] * radians);
    sample.values[3] = across * cosf(phi[node] * radians);
    sample.values[4] = across * sinf(phi[node] * radians);
    sample.values[5] = length * cosf(theta[node] * radians);
  }
};

/// Fills one horizontal tile of every coefficient that is held.
struct TileWriter {
  Recipe recipe;
  Precision precision;
  bool has_y;
  Box part;
  Box room;  ///< the cells of the layout and its halo, which the last tiles may overhang
  Layout layout;
  Layout tiles;
  float* tile_scales;
  Coefficient targets[Sample::count];

  LILLIPUT_INLINE void operator()(int tile_x, int tile_y, int z) const {
    const Box cells{{tile * tile_x, tile * tile_y, z},
                    {tile * (tile_x + 1), has_y ? tile * (tile_y + 1) : 1, z + 1}};
    const float scale = precision == Precision::fx16 ? fit_scale(cells) : 0;
    if (tile_scales != nullptr) tile_scales[tiles.offset(tile_x, tile_y, z)] = scale;
    for (int x = cells.low[x_axis]; x < cells.high[x_axis]; ++x) {
      for (int y = cells.low[y_axis]; y < cells.high[y_axis]; ++y) {
        if (holds(room, x, y, z)) write(sample_at(x, y, z), scale, layout.offset(x, y, z));
      }
    }
  }

  [[nodiscard]] LILLIPUT_INLINE Sample sample_at(int x, int y, int z) const {
    return recipe(part.low[x_axis] + x, part.low[y_axis] + y, part.low[z_axis] + z);
  }

  [[nodiscard]] LILLIPUT_INLINE float fit_scale(const Box& cells) const {
    float largest = 0;
    for (int x = cells.low[x_axis]; x < cells.high[x_axis]; ++x) {
      for (int y = cells.low[y_axis]; y < cells.high[y_axis]; ++y)
        largest = max(largest, sample_at(x, y, cells.low[z_axis]).values[0]);
    }
    return largest / Code::top_level;
  }

  [[nodiscard]] LILLIPUT_INLINE Code code(int i, float tile_scale = 0) const {
    if (precision != Precision::fx16)
      return {precision, targets[i].scale / Code::rebias, targets[i].offset};
    return {precision, i == 0 ? tile_scale : targets[i].scale, targets[i].offset};
  }

  LILLIPUT_INLINE void write(const Sample& sample, float tile_scale, Index at) const {
    int levels[Sample::count] = {};
    const bool rounds = precision != Precision::fp32;
    if (rounds && recipe.physics == Physics::tti) round_axis(sample, levels);
    for (int i = 0; i < Sample::count; ++i) {
      const float value = sample.values[i];
      const Coefficient& target = targets[i];
      if (target.values == nullptr && target.codes == nullptr) continue;
      const Code own = code(i, tile_scale);
      if (rounds && i < Sample::scalars) levels[i] = own.nearest_level(value);
      if (target.codes != nullptr) {
        target.codes[at] = own.with_sign(levels[i], value);
      } else {
        target.values[at] = rounds ? own.rounded(levels[i], value) : value;
      }
    }
  }

  /// Rounds each component up or down for the longest axis below 1; a longer one would be unstable.
  LILLIPUT_INLINE void round_axis(const Sample& sample, int* levels) const {
    float best = -1;
    for (int choice = 0; choice < 8; ++choice) {
      int trial[Sample::count] = {};
      float squared_length = 0;
      for (int i = Sample::scalars; i < Sample::count; ++i) {
        const Code component = code(i);
        trial[i] = component.level_below(sample.values[i]);
        if ((choice >> (i - Sample::scalars) & 1) != 0) trial[i] = component.next(trial[i]);
        squared_length += component.magnitude(trial[i]) * component.magnitude(trial[i]);
      }
      if (choice > 0 && (squared_length <= best || squared_length > 1 - 3e-7F)) continue;
      best = squared_length;
      for (int i = Sample::scalars; i < Sample::count; ++i) levels[i] = trial[i];
    }
  }
};

Recipe recipe_for(const EarthModel& earth, const Plan& plan, const Domain& domain,
                  const Point& source) {
  const double zone_radius = 1.25 * plan.slowest / plan.top_frequency;
  Recipe recipe{};
  recipe.physics = earth.physics;
  recipe.aperture = domain.aperture;
  recipe.dt_over_h = static_cast<float>(plan.dt / domain.grid.spacing[z_axis]);
  for (int axis = 0; axis < 3; ++axis) {
    recipe.transition[axis] = static_cast<float>(std::max(domain.sides[axis][1].transition, 1));
    recipe.source[axis] = static_cast<float>(domain.position(source, axis));
    recipe.spacing[axis] = static_cast<float>(domain.grid.spacing[axis] / zone_radius);
  }
  return recipe;
}

/// The cells of the aperture whose values some tiles take: their own, or else the nearest.
Box cells_behind(const Domain& domain, const Box& tiles) {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    const int width = axis == z_axis ? 1 : tile;
    const auto inside = [&](int cell) {
      return std::clamp(domain.part.low[axis] + cell, domain.aperture.low[axis],
                        domain.aperture.high[axis] - 1);
    };
    box.low[axis] = inside(width * tiles.low[axis]);
    box.high[axis] = inside(width * tiles.high[axis] - 1) + 1;
  }
  return box;
}

/// Shows the device the given values, a box at a time.
class Window {
 public:
  Window(const EarthModel& earth, const Domain& domain) : earth_(earth), domain_(domain) {}

  void show(const Exec& exec, const Box& box, Recipe& recipe) {
    exec.fence();
    box_ = box;
    recipe.row = box.size(z_axis);
    recipe.plane = Index{box.size(y_axis)} * recipe.row;
    recipe.origin = box.index(0, 0, 0);
    Given* const given[] = {&recipe.vp, &recipe.epsilon, &recipe.delta, &recipe.theta, &recipe.phi};
    for (std::size_t n = 0; n < earth_properties.size(); ++n) *given[n] = stage(exec, n);
  }

  /// Of vp, in the cells of `part` that are on show.
  [[nodiscard]] Range speeds_in(Box part) const {
    if (!earth_.vp.varies()) return {earth_.vp.uniform, earth_.vp.uniform};
    Range range;
    part = intersection(part, box_);
    for (int x = part.low[x_axis]; x < part.high[x_axis] && !part.empty(); ++x) {
      for (int y = part.low[y_axis]; y < part.high[y_axis]; ++y) {
        const float* const row = on_host_[0].data() + box_.index(x, y, part.low[z_axis]);
        for (int z = 0; z < part.size(z_axis); ++z) range.cover({row[z], row[z]});
      }
    }
    return range;
  }

 private:
  Given stage(const Exec& exec, std::size_t n) {
    const Property& property = earth_.*earth_properties[n];
    if (!property.varies()) return {nullptr, property.uniform};
    if (static_cast<Index>(on_host_[n].size()) < box_.cells()) {
      on_host_[n].resize(box_.cells());
      on_device_[n] = allocate<float>("rtm::medium::given", on_gpu ? box_.cells() : 0);
    }
    property.read(earth_.grid, shifted(box_, domain_.first), on_host_[n].data());
    if (!on_gpu) return {on_host_[n].data(), 0};
    copy_bytes(exec, on_device_[n].data(), on_host_[n].data(), box_.cells() * sizeof(float));
    return {on_device_[n].data(), 0};
  }

  const EarthModel& earth_;
  const Domain& domain_;
  Box box_{};
  std::array<std::vector<float>, earth_properties.size()> on_host_;
  std::array<Array<float>, earth_properties.size()> on_device_;
};

Box face_of(Box box, int axis, int end) {
  if (end == 0) box.high[axis] = box.low[axis] + 1;
  if (end == 1) box.low[axis] = box.high[axis] - 1;
  return box;
}

Box tiles_over(Box cells) {
  for (const int axis : {x_axis, y_axis}) {
    cells.low[axis] = round_down(cells.low[axis], tile) / tile;
    cells.high[axis] = divide_up(cells.high[axis], tile);
  }
  return cells;
}

void write_tiles(const Exec& exec, const TileWriter& writer, const Box& tiles) {
  for_each(
      exec, "rtm::medium::write", tiles.cells(), KOKKOS_LAMBDA(Index i) {
        const auto column = static_cast<int>(i / tiles.size(z_axis));
        writer(tiles.low[x_axis] + column / tiles.size(y_axis),
               tiles.low[y_axis] + column % tiles.size(y_axis),
               tiles.low[z_axis] + static_cast<int>(i % tiles.size(z_axis)));
      });
}

}  // namespace

Medium::Medium(const Exec& exec, const EarthModel& earth, const Plan& plan, const Domain& domain,
               const Point& source) {
  const Precision precision = earth.precision;
  Coefficients& all = coefficients_;
  all.packed = is_packed(domain, precision);
  all.shift = Code::shift(precision);
  all.mask = precision == Precision::fx16 ? 0 : INT32_MIN | Code::top_level << all.shift;
  all.tiles = tile_layout(domain);
  if (all.storage() == Storage::fixed_point) all.tile_scales = new_floats(exec, all.tiles);

  TileWriter writer{recipe_for(earth, plan, domain, source),
                    precision,
                    domain.grid.has_axis(y_axis),
                    domain.part,
                    dilated(domain.layout.all(), domain.halo[x_axis]),
                    domain.layout,
                    all.tiles,
                    all.tile_scales,
                    {}};
  const auto held = [&](Range range, float neutral) {
    return hold(exec, precision, domain.layout, range, neutral);
  };
  const auto courant = [&](float vp) { return std::pow(vp * writer.recipe.dt_over_h, 2.0F); };
  const float most = plan.earth.epsilon.high;
  const float least = std::min(plan.earth.epsilon.low, plan.earth.delta.low);
  const float slowing = 1 - (most - least) / (4 + 4 * most);
  all.courant = writer.targets[0] =
      held({slowing * courant(plan.earth.vp.low), courant(plan.earth.vp.high)}, 0);
  if (earth.physics != Physics::isotropic) {
    all.stretch = writer.targets[1] = held(
        {std::sqrt(1 + 2 * std::min(least, 0.0F)), std::sqrt(1 + 2 * std::max(most, 0.0F))}, 1);
    all.anellipticity = writer.targets[2] = held({2 * (least - most), 2 * (most - least)}, 0);
  }
  for (int axis = 0; axis < 3 && earth.physics == Physics::tti; ++axis) {
    if (!domain.grid.has_axis(axis)) continue;
    all.axis[axis] = held({-1, 1}, 0);
    if (precision == Precision::fx16) all.axis[axis].scale = axis_fraction;
    writer.targets[Sample::scalars + axis] = all.axis[axis];
  }

  Window window(earth, domain);
  const Box tiles = tiles_over(domain.local(domain.filled));
  const int per_slab = planes_per_slab(tile * tiles.cells() / tiles.size(x_axis)) / tile;
  for (int first = tiles.low[x_axis]; first < tiles.high[x_axis]; first += per_slab) {
    Box slab = tiles;
    slab.low[x_axis] = first;
    slab.high[x_axis] = std::min(first + per_slab, tiles.high[x_axis]);
    window.show(exec, cells_behind(domain, slab), writer.recipe);
    write_tiles(exec, writer, slab);
    for (int face = 0; face < 6; ++face) {
      if (!domain.grid.has_axis(face / 2)) continue;
      face_speeds_[face / 2][face % 2].cover(
          window.speeds_in(face_of(domain.aperture, face / 2, face % 2)));
    }
  }
  exec.fence();
  for (const auto& theirs : domain.crew.gather(face_speeds_)) {
    for (int face = 0; face < 6; ++face)
      face_speeds_[face / 2][face % 2].cover(theirs[face / 2][face % 2]);
  }
}

float* Medium::new_floats(const Exec& exec, const Layout& layout) {
  return floats_.emplace_back(zeros<float>(exec, "rtm::medium", layout.size)).data() +
         layout.origin;
}

// `fp16n` maps the range to [-1, 1]. `fp16` only shifts the exponent, to stay clear of underflow.
// `fx16` counts from the neutral value, which so stays exact.
Coefficient Medium::hold(const Exec& exec, Precision precision, const Layout& layout, Range range,
                         float neutral) {
  Coefficient coefficient{};
  if (coefficients_.packed) {
    coefficient.codes =
        codes_.emplace_back(zeros<std::int16_t>(exec, "rtm::medium", layout.size)).data() +
        layout.origin;
  } else {
    coefficient.values = new_floats(exec, layout);
  }
  if (precision == Precision::fx16) {
    coefficient.offset = neutral;
    coefficient.scale = std::max(range.high - neutral, neutral - range.low) / Code::top_level;
  } else if (precision == Precision::fp16n) {
    coefficient.offset = (range.high + range.low) / 2;
    coefficient.scale = (range.high - range.low) / 2 * Code::rebias;
  } else if (precision == Precision::fp16 && range.high > 0) {
    coefficient.scale = std::ldexp(Code::rebias, std::ilogb(range.high) - 10);
  }
  return coefficient;
}

}  // namespace lilliput::rtm
