// The wave equations, written once for a GPU thread's four cells and for a host's pack of them.
//
// `Lanes` names the types `Real` and `Int` that hold `Lanes::count` neighbours along z, and says
// how they are loaded and stored.
#pragma once

#include <utility>

#include "physics/rtm/step.hpp"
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

  [[nodiscard]] LILLIPUT_INLINE Real first_difference(const float* weights) const {
    Real sum = Real(weights[Radius]) * (values[2 * Radius] - values[0]);
    LILLIPUT_UNROLL
    for (int k = Radius - 1; k > 0; --k) {
      sum += Real(weights[k]) * (values[Radius + k] - values[Radius - k]);
    }
    return sum;
  }

  [[nodiscard]] LILLIPUT_INLINE Real second_difference(const float* weights) const {
    Real sum = Real(weights[0]) * centre();
    LILLIPUT_UNROLL
    for (int k = 1; k <= Radius; ++k) {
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

/// Reads a property of the medium; `Once` if no other cell will ask for the same value.
template <class Lanes, bool Packed, bool Once = false>
struct CoefficientAt {
  const Coefficients& medium;
  const Coefficient& property;

  LILLIPUT_INLINE auto operator()(const Cell& cell) const {
    using Real = typename Lanes::Real;
    if constexpr (Packed) {
      const auto code = Lanes::load_codes(property.codes + cell.at);
      const Real tile_scale =
          Lanes::load(property.tile_scales +
                      medium.tiles.offset(cell.x >> tile_bits, cell.y >> tile_bits, cell.z));
      const auto small_float = bit_cast<Real>((code << medium.shift) & medium.mask);
      return Real(code) * tile_scale + (small_float * Real(property.scale) + Real(property.offset));
    } else if constexpr (Once) {
      return Lanes::load_once(property.values + cell.at);
    } else {
      return Lanes::load(property.values + cell.at);
    }
  }
};

/// Reads the product of two things.
template <class One, class Other>
struct ProductAt {
  One one;
  Other other;

  LILLIPUT_INLINE auto operator()(const Cell& cell) const { return one(cell) * other(cell); }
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

/// The work of one sweep at one cell.
template <class Lanes, int Radius, bool Packed, Layers Possible = Layers::all>
class Update {
 public:
  using Real = typename Lanes::Real;
  using Values = Line<Real, Radius>;
  using Field = FieldAt<Lanes>;

  LILLIPUT_INLINE Update(const Step& step, const Cell& cell) : step_(step), cell_(cell) {}

  /// The traversal brings p along x, which a GPU thread has in its registers.
  template <Sweep Kind>
  LILLIPUT_INLINE void apply(const Values& p_along_x) const {
    if constexpr (Kind == Sweep::isotropic) isotropic(p_along_x);
    if constexpr (Kind == Sweep::vertical) vertical(p_along_x);
    if constexpr (Kind == Sweep::slopes) slopes(p_along_x);
    if constexpr (Kind == Sweep::tilted) tilted(p_along_x);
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

  /// The second derivative as the layers see it. Steps their memory, so call it once for a cell.
  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Real curvature(const Values& values) const {
    const Real plain = values.second_difference(step_.second[Axis]);
    return in_layer<Axis>() ? stretched<Axis>(plain, values) : plain;
  }

  struct Coupling {
    Real p_before, q_before, q, courant, stretch, anellipticity, friction;
  };

  [[nodiscard]] LILLIPUT_INLINE Coupling load_coupling(Real q) const {
    return {Lanes::load_once(step_.p_next + cell_.at),
            Lanes::load_once(step_.q_next + cell_.at),
            q,
            property(step_.medium.courant),
            property(step_.medium.stretch),
            property(step_.medium.anellipticity),
            profile<x_axis>(step_.layers[x_axis].friction) +
                profile<z_axis>(step_.layers[z_axis].friction) +
                profile<y_axis>(step_.layers[y_axis].friction)};
  }

  /// p_tt = vp^2 [(1 + 2 epsilon) H p + s V q] and q_tt = vp^2 [s H p + V q], s^2 = 1 + 2 delta.
  /// With 1 + 2 epsilon as s^2 + anellipticity, no rounding can make the system indefinite.
  /// Friction acts on p - s q outside the model, where that is mostly the shear artefact, and in
  /// elliptic cells, where it is rounding error that nothing else holds back.
  LILLIPUT_INLINE void couple(const Coupling& at, Real p, Real across_p, Real axial_q) const {
    const Real shared = at.stretch * across_p + axial_q;
    leap(step_.q_next, at.q, at.q_before, at.courant * shared);
    const Real friction =
        at.friction + max(Real(0.05F) - Real(1e4F) * at.anellipticity, Real(0.0F));
    const Real shear_rate = (p - at.p_before) - at.stretch * (at.q - at.q_before);
    leap(step_.p_next, p, at.p_before,
         at.courant * (at.stretch * shared + at.anellipticity * across_p) - friction * shear_rate);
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
    const Coupling coupling = load_coupling(Lanes::load(step_.q + cell_.at));
    const Curvatures both = curvatures(p_along_x, step_.q);
    couple(coupling, p_along_x.centre(), both.horizontal, both.vertical);
  }

  /// n . grad of both fields, where n is the symmetry axis.
  LILLIPUT_INLINE void slopes(const Values& p_along_x) const {
    const Field p{step_.p};
    const Field q{step_.q};
    const Real nx = axis<x_axis>()(cell_);
    const Real nz = axis<z_axis>()(cell_);
    Real of_p = nx * p_along_x.first_difference(step_.first[x_axis]) + nz * derivative<z_axis>(p);
    Real of_q = nx * derivative<x_axis>(q) + nz * derivative<z_axis>(q);
    if (step_.has_y) {
      const Real ny = axis<y_axis>()(cell_);
      of_p += ny * derivative<y_axis>(p);
      of_q += ny * derivative<y_axis>(q);
    }
    Lanes::store(step_.p_slope + cell_.at, of_p);
    Lanes::store(step_.q_slope + cell_.at, of_q);
  }

  /// V = div(n n . grad) is minus the slopes' transpose times themselves, and H = laplacian - V.
  /// Both are then symmetric and never positive, however the tilt varies.
  LILLIPUT_INLINE void tilted(const Values& p_along_x) const {
    const Coupling coupling = load_coupling(Lanes::load(step_.q + cell_.at));
    Real axial_p = flux<x_axis>(step_.p_slope) + flux<z_axis>(step_.p_slope);
    Real axial_q = flux<x_axis>(step_.q_slope) + flux<z_axis>(step_.q_slope);
    if (step_.has_y) {
      axial_p += flux<y_axis>(step_.p_slope);
      axial_q += flux<y_axis>(step_.q_slope);
    }
    couple(coupling, p_along_x.centre(), laplacian(p_along_x) - axial_p, axial_q);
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
    if (step_.has_y) yy = line<y_axis>(Field{step_.p}).second_difference(step_.second[y_axis]);
    Real xx = p_along_x.second_difference(step_.second[x_axis]);
    Real zz = along_z.second_difference(step_.second[z_axis]);
    if (in_layer<z_axis>()) zz = stretched<z_axis>(zz, along_z);
    if (in_layer<x_axis>()) xx = stretched<x_axis>(xx, p_along_x);
    if (in_layer<y_axis>()) yy = stretched<y_axis>(yy, line<y_axis>(Field{step_.p}));
    return {xx + yy, zz};
  }

  [[nodiscard]] LILLIPUT_INLINE Real laplacian(const Values& p_along_x) const {
    const Curvatures p = curvatures(p_along_x, step_.p);
    return p.horizontal + p.vertical;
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

  template <int Axis, class Read>
  [[nodiscard]] LILLIPUT_INLINE Real derivative(const Read& read) const {
    return line<Axis>(read).first_difference(step_.first[Axis]);
  }

  /// One term of div(n slope).
  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE Real flux(const float* slope) const {
    using Product = ProductAt<CoefficientAt<Lanes, Packed>, Field>;
    return derivative<Axis>(Product{axis<Axis>(), {slope}});
  }

  template <int Axis>
  [[nodiscard]] LILLIPUT_INLINE CoefficientAt<Lanes, Packed> axis() const {
    return {step_.medium, step_.medium.axis[Axis]};
  }

  [[nodiscard]] LILLIPUT_INLINE Real property(const Coefficient& which) const {
    return CoefficientAt<Lanes, Packed, true>{step_.medium, which}(cell_);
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
