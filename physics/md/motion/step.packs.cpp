#include "physics/md/regions/kernels.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/motion/step.hpp"

namespace lilliput::md {
namespace {

struct WholePack {
  using V = Doubles;
  static Doubles load(const double* from) { return Doubles::load(from); }
  static void store(double* to, Doubles values) { values.store(to); }
};

/// Asks for what lies scattered by slot, all at once.
template <class Real>
void prefetch_tile(const Motion<Real>& motion, int index) {
  const Tile layout = motion.tiles[index];
  for (int place = 0; place < layout.members * Tile::width; ++place) {
    const int atom = max(motion.tile_atoms[layout.first_atom + place], 0);
    const int slot = motion.atoms.anchors[atom].slot;
    __builtin_prefetch(motion.atoms.pair_forces + slot, 1);
    __builtin_prefetch(motion.atoms.sites + slot, 1);
  }
}

template <class Real>
void kick_tile(const Step<Real>& step, TileState& tile, const int* atoms, int places) {
  for (int first = 0; first < places; first += lanes) {
    Vec3<Floats> noise{};
    if (step.has_noise()) {
      Row<int> words[lanes];
      for (int lane = 0; lane < lanes; ++lane) words[lane] = step.random_words(atoms[first + lane]);
      const auto fields =
          rows_to_packs<int>([&](int lane) { return RowVector<int>::load(words[lane]); });
      noise = normal_vector<Floats>(fields) * step.noise_scale();
    }
    for (int lane = 0; lane < lanes && atoms[first + lane] >= 0; ++lane) {
      step.kick(tile, first + lane, atoms[first + lane],
                {noise.x[lane], noise.y[lane], noise.z[lane]});
    }
  }
}

}  // namespace

template <class Real>
__attribute__((flatten)) void move_tile(const Motion<Real>& motion, Clock clock, int index,
                                        int mesh_weight, bool measure, int worker) {
  Step<Real> step(motion, clock, mesh_weight, measure);
  thread_local TileState tile{};
  const Tile layout = motion.tiles[index];
  const int* const atoms = motion.tile_atoms + layout.first_atom;
  const int places = layout.members * Tile::width;
  prefetch_tile(motion, index);
  kick_tile(step, tile, atoms, places);
  if (layout.kind == Tile::Kind::water) {
    for (int group = 0; group < Tile::width; group += lanes) {
      step.template constrain_waters<WholePack>(tile, layout, group);
    }
  } else if (layout.kind == Tile::Kind::star) {
    for (int group = 0; group < Tile::width && atoms[group] >= 0; ++group) {
      step.constrain_star(tile, layout, group);
    }
  }
  for (int place = 0; place < places; ++place) {
    if (atoms[place] >= 0) step.store(tile, place, atoms[place]);
  }
  if (measure) motion.atoms.tallies.add(tally::kinetic_before, worker, step.kinetic());
}

template void move_tile(const Motion<float>&, Clock, int, int, bool, int);
template void move_tile(const Motion<double>&, Clock, int, int, bool, int);

}  // namespace lilliput::md
