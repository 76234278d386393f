// The wave equations, written once for a GPU thread's four cells and for a host's pack of them.
//
// `Lanes` names the types `Real` and `Int` that hold `Lanes::count` neighbours along z, and says
// how they are loaded and stored.
#pragma once

#include <utility>

#include "physics/rtm/step.hpp"
#include "platforms/hoisting.hpp"
#include "platforms/quad.hpp"

namespace lilliput::rtm {

struct Cell {
  int x, y, z;
  Index at;  ///< its offset in the layout
};

/// The values from `Radius` cells before a cell to as many after it, along one axis.
template <class Real, int Radius>
struct Line {
  Real values[2 * Radius + 1];

  [[nodiscard]] LILLIPUT_INLINE Real centre() const { return values[Radius]; }

  /// Moves on by a cell.
  LILLIPUT_INLINE void push(const Real& head) {
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * Radius; ++k) values[k] = values[k + 1];
    values[2 * Radius] = head;
  }

  /// Loads all but the head of the line through `cell`, one place too far on.
  template <class Lanes>
  LILLIPUT_INLINE void prime(const float* cell, Index stride) {
    LILLIPUT_UNROLL
    for (int k = -Radius; k < Radius; ++k) values[Radius + k + 1] = Lanes::load(cell + k * stride);
  }

  /// Takes in `Reach` values on each side, as does the next.
  template <int Reach = Radius>
  [[nodiscard]] LILLIPUT_INLINE Real first_difference(const float* weights) const {
    Real sum = Real(weights[Reach]) * (values[Radius + Reach] - values[Radius - Reach]);
    LILLIPUT_UNROLL
    for (int k = Reach - 1; k > 0; --k) {
      if constexpr (Reach > 4) weights = read_at_each_use(weights);
      sum += Real(weights[k]) * (values[Radius + k] - values[Radius - k]);
    }
    return sum;
  }

  [[nodiscard]] LILLIPUT_INLINE Real second_difference(const float* weights) const {
    Real sum = Real(weights[0]) * centre();
    LILLIPUT_UNROLL
    for (int k = 1; k <= Radius; ++k) {
      if constexpr (Radius > 5) weights = read_at_each_use(weights);
      sum += Real(weights[k]) * (values[Radius + k] + values[Radius - k]);
    }
    return sum;
  }
};

/// Reads a wavefield.
template <class Lanes>
struct FieldAt {
  const float* field;

  LILLIPUT_INLINE auto operator()(const Cell& cell) const { return Lanes::load(field + cell.at); }
};

/// Where the scales of `fx16` lie for a cell.
LILLIPUT_INLINE Index tile_of(const Coefficients& medium, const Cell& cell) {
  return medium.tiles.offset(cell.x >> tile_bits, cell.y >> tile_bits, cell.z);
}

/// A property of the medium as it lies in memory. Reading it and decoding it are apart, so that a
/// GPU thread can do other work while it waits.
template <class Lanes, Storage Format>
struct Stored {
  using Real = typename Lanes::Real;

  decltype(Lanes::load_codes(nullptr)) codes;
  Real floats;  ///< the values themselves, or their tile's scales

  /// `Once` if no other cell will ask for the same value.
  template <bool Once>
  LILLIPUT_INLINE void read(const Coefficient& property, Index at) {
    if constexpr (Format == Storage::floats) {
      floats = Once ? Lanes::load_once(property.values + at) : Lanes::load(property.values + at);
    } else {
      codes = Lanes::load_codes(property.codes + at);
    }
  }

  LILLIPUT_INLINE void read_scale(const Coefficients& medium, const Cell& cell) {
    if constexpr (Format == Storage::fixed_point)
      floats = Lanes::load(medium.tile_scales + tile_of(medium, cell));
  }

  [[nodiscard]] LILLIPUT_INLINE Real decoded(const Coefficients& medium,
                                             const Coefficient& property) const {
    if (Format == Storage::floats) return floats;
    const auto code = Lanes::widen(codes);
    if (Format == Storage::fixed_point) return Real(code) * floats;
    if (Format == Storage::levels) return Real(code) * Real(property.scale) + Real(property.offset);
    if (Format == Storage::fractions) return Real(code);
    return bit_cast<Real>((code << medium.shift) & medium.mask) *
               Real(*read_at_each_use(&property.scale)) +
           Real(property.offset);
  }
};

/// Reads a property and decodes it at once.
template <class Lanes, Storage Format, bool Once = false>
LILLIPUT_INLINE auto value_of(const Coefficients& medium, const Coefficient& property,
                              const Cell& cell) {
  Stored<Lanes, Format> stored;
  stored.template read<Once>(property, cell.at);
  stored.read_scale(medium, cell);
  return stored.decoded(medium, property);
}

/// What the update of a cell in an anisotropic medium reads, besides the present fields.
template <class Lanes, Storage Format>
struct Coupling {
  typename Lanes::Real p_before, q_before;
  Stored<Lanes, Format> courant;
  Stored<Lanes, thomsen_storage<Format>> stretch, anellipticity;
  float friction_along_x;

  LILLIPUT_INLINE void read(const Step& step, const Cell& cell) {
    p_before = Lanes::load_once(step.p_next + cell.at);
    q_before = Lanes::load_once(step.q_next + cell.at);
    courant.template read<true>(step.medium.courant, cell.at);
    courant.read_scale(step.medium, cell);
    stretch.template read<true>(step.medium.stretch, cell.at);
    anellipticity.template read<true>(step.medium.anellipticity, cell.at);
    friction_along_x = step.layers[x_axis].friction[cell.x];
  }
};

/// Where the layers across `Axis` keep their numbers for a cell that lies in one of them.
template <int Axis>
struct LayerMemory {
  float* first;
  int stride;

  LILLIPUT_INLINE static int position(const Cell& cell) {
    return Axis == x_axis ? cell.x : Axis == y_axis ? cell.y : cell.z;
  }

  LILLIPUT_INLINE static bool holds(const Step& step, const Cell& cell) {
    return position(cell) < step.layers[Axis].low || position(cell) >= step.layers[Axis].high;
  }

  LILLIPUT_INLINE LayerMemory(const Step& step, const Cell& cell)
      : first(step.layers[Axis].memory),
        stride(Axis == z_axis ? step.layers[Axis].cells : step.layout.shape[z_axis]) {
    const Layer& layer = step.layers[Axis];
    const int depth = position(cell) - (position(cell) < layer.low ? 0 : layer.high - layer.low);
    const int rows = Axis == y_axis ? layer.cells : step.layout.shape[y_axis];
    const int row = (Axis == x_axis ? depth : cell.x) * rows + (Axis == y_axis ? depth : cell.y);
    first += Index{row} * (3 * stride) + (Axis == z_axis ? depth : cell.z);
  }

  LILLIPUT_INLINE float* operator[](int number) const { return first + number * stride; }
};

/// The absorbing layers in which a cell may lie. Ruling some out saves testing for them.
enum class Layers : std::uint8_t { none, across_z, all };

template <Layers Possible, int Axis>
LILLIPUT_INLINE bool lies_in_layer(const Step& step, const Cell& cell) {
  constexpr bool may = Possible == Layers::all || (Possible == Layers::across_z && Axis == z_axis);
  return may && LayerMemory<Axis>::holds(step, cell);
}

/// The work of one sweep at one cell. `Flat` if the grid is known to have no y.
template <class Lanes, int Radius, Storage Format, Layers Possible = Layers::all, bool Flat = false>
class Update {
 public:
  using Real = typename Lanes::Real;
  using Values = Line<Real, Radius>;
  using Field = FieldAt<Lanes>;

  LILLIPUT_INLINE Update(const Step& step, const Cell& cell) : step_(step), cell_(cell) {}

  /// A whole step, but for TTI. The traversal brings p along x, which a GPU thread has in its
  /// registers.
  template <Physics Kind>
  LILLIPUT_INLINE void apply(const Values& p_along_x) const {
    if constexpr (Kind == Physics::isotropic) isotropic(p_along_x);
    if constexpr (Kind == Physics::vti) vertical(p_along_x);
  }

  /// As the layers see it. Steps their memory, so call it once for a cell.
  [[nodiscard]] LILLIPUT_INLINE Real laplacian(const Values& p_along_x) const {
    const Curvatures p = curvatures(p_along_x, step_.p);
    return p.horizontal + p.vertical;
  }

  template <int Axis, class Read>
  [[nodiscard]] LILLIPUT_INLINE Values line(const Read& read) const {
    if constexpr (Axis == z_axis && Lanes::shifts_in_registers) {
      Real aligned[2 * reach + 1];
      LILLIPUT_UNROLL
      for (int i = -reach; i <= reach; ++i)
        aligned[reach + i] = read(neighbour<z_axis>(i * Lanes::count));
      return cut_line(aligned);
    } else {
      Values result;
      LILLIPUT_UNROLL
      for (int k = -Radius; k <= Radius; ++k) result.values[Radius + k] = read(neighbour<Axis>(k));
      return result;
    }
  }

  /// The line along z through the middle one of some adjacent vectors.
  LILLIPUT_INLINE static Values cut_line(const Real* aligned) {
    return cut_line(aligned, std::make_integer_sequence<int, 2 * Radius + 1>{});
  }

  /// What a layer adds to the second derivative. Steps its memory, so call it once for a cell.
  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Real layer_term(const Values& values) const {
    const Real plain = values.second_difference(step_.second[Axis]);
    return stretched<Axis>(plain, values) - plain;
  }

  /// The part of the friction that does not depend on x.
  [[nodiscard]] LILLIPUT_INLINE Real friction_in_plane() const {
    return profile<z_axis>(step_.layers[z_axis].friction) +
           profile<y_axis>(step_.layers[y_axis].friction);
  }

  /// p_tt = vp^2 [(1 + 2 epsilon) H p + s V q] and q_tt = vp^2 [s H p + V q], s^2 = 1 + 2 delta.
  /// With 1 + 2 epsilon as s^2 + anellipticity, no rounding can make the system indefinite.
  /// Friction acts on p - s q outside the model, where that is mostly the shear artefact, and in
  /// elliptic cells, where it is rounding error that nothing else holds back.
  LILLIPUT_INLINE void couple(const Coupling<Lanes, Format>& at, Real plane_friction, Real p,
                              Real q, Real across_p, Real axial_q) const {
    const Coefficients& medium = step_.medium;
    const Real courant = at.courant.decoded(medium, medium.courant);
    const Real stretch = at.stretch.decoded(medium, medium.stretch);
    const Real anellipticity = at.anellipticity.decoded(medium, medium.anellipticity);
    const Real shared = stretch * across_p + axial_q;
    leap(step_.q_next, q, at.q_before, courant * shared);
    const Real friction = plane_friction + Real(at.friction_along_x) +
                          max(Real(0.05F) - Real(1e4F) * anellipticity, Real(0.0F));
    const Real shear_rate = (p - at.p_before) - stretch * (q - at.q_before);
    leap(step_.p_next, p, at.p_before,
         courant * (stretch * shared + anellipticity * across_p) - friction * shear_rate);
  }

 private:
  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE bool in_layer() const {
    return lies_in_layer<Possible, Axis>(step_, cell_);
  }

  /// p_tt = vp^2 laplacian(p)
  LILLIPUT_INLINE void isotropic(const Values& p_along_x) const {
    const Real before = Lanes::load_once(step_.p_next + cell_.at);
    const Real courant = property(step_.medium.courant);
    leap(step_.p_next, p_along_x.centre(), before, courant * laplacian(p_along_x));
  }

  /// With a vertical axis, H p = p_xx + p_yy and V q = q_zz.
  LILLIPUT_INLINE void vertical(const Values& p_along_x) const {
    Coupling<Lanes, Format> coupling;
    coupling.read(step_, cell_);
    const Curvatures both = curvatures(p_along_x, step_.q);
    couple(coupling, friction_in_plane(), p_along_x.centre(), Lanes::load(step_.q + cell_.at),
           both.horizontal, both.vertical);
  }

  LILLIPUT_INLINE void leap(float* next, Real now, Real before, Real acceleration) const {
    Lanes::store(next + cell_.at, now + ((now - before) + acceleration));
  }

  struct Curvatures {
    Real horizontal, vertical;
  };

  /// Second derivatives of p along x and y, and of `upright` along z, as the layers see them.
  [[nodiscard]] LILLIPUT_INLINE Curvatures curvatures(const Values& p_along_x,
                                                      const float* upright) const {
    const Values along_z = line<z_axis>(Field{upright});
    Real yy(0.0F);
    if (!Flat && step_.has_y)
      yy = line<y_axis>(Field{step_.p}).second_difference(step_.second[y_axis]);
    Real xx = p_along_x.second_difference(step_.second[x_axis]);
    Real zz = along_z.second_difference(step_.second[z_axis]);
    if (in_layer<z_axis>()) zz = stretched<z_axis>(zz, along_z);
    if (in_layer<x_axis>()) xx = stretched<x_axis>(xx, p_along_x);
    if (!Flat && in_layer<y_axis>()) yy = stretched<y_axis>(yy, line<y_axis>(Field{step_.p}));
    return {Flat ? xx : xx + yy, zz};
  }

  /// In a layer, d/dx becomes (1 / s) d/dx with s = 1 + sigma / (alpha + d/dt), and so u'' becomes
  /// (u'' - u' s' / s) / s^2. Each division by s is a recursion in time at this one cell.
  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Real stretched(Real curvature, const Values& values) const {
    const LayerMemory<Axis> memory(step_, cell_);
    const Real keep = profile<Axis>(step_.layers[Axis].keep);
    const Real slope = profile<Axis>(step_.layers[Axis].slope);
    const Real fade(step_.fade);
    const Real old[3] = {Lanes::load_once(memory[0]), Lanes::load_once(memory[1]),
                         Lanes::load_once(memory[2])};
    const Real drift = keep * (slope * values.first_difference(step_.first[Axis]) + fade * old[0]);
    const Real corrected = curvature - drift;
    const Real once = keep * (corrected - fade * old[1]);
    const Real twice = keep * (once - fade * old[2]);
    Lanes::store(memory[0], drift);
    Lanes::store(memory[1], corrected - once);
    Lanes::store(memory[2], once - twice);
    return twice;
  }

  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Real profile(const float* table) const {
    if constexpr (Axis == z_axis) {
      return Lanes::load(table + cell_.z);
    } else {
      return Real(table[LayerMemory<Axis>::position(cell_)]);
    }
  }

  [[nodiscard]] LILLIPUT_INLINE Real property(const Coefficient& which) const {
    return value_of<Lanes, Format, true>(step_.medium, which, cell_);
  }

  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Cell neighbour(int k) const {
    if constexpr (Axis == x_axis) {
      return {cell_.x + k, cell_.y, cell_.z, cell_.at + k * step_.layout.plane};
    } else if constexpr (Axis == y_axis) {
      return {cell_.x, cell_.y + k, cell_.z, cell_.at + Index{k} * step_.layout.row};
    } else {
      return {cell_.x, cell_.y, cell_.z + k, cell_.at + k};
    }
  }

  template <int... K>
  LILLIPUT_INLINE static Values cut_line(const Real* aligned,
                                         std::integer_sequence<int, K...> /*offsets*/) {
    constexpr int skipped = reach * Lanes::count - Radius;
    return {{window<(skipped + K) % Lanes::count>(
        aligned[(skipped + K) / Lanes::count], aligned[divide_up(skipped + K, Lanes::count)])...}};
  }

  /// Vectors that a line along z takes in on each side.
  static constexpr int reach = divide_up(Radius, Lanes::count);

  const Step& step_;
  Cell cell_;
};

}  // namespace lilliput::rtm
