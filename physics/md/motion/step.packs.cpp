// The rows of a tile are turned into fields, and all arithmetic is then done in packs.
#include "physics/md/regions/kernels.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/motion/step.hpp"
#include "platforms/prefetch.hpp"
#include "platforms/row_squares.hpp"

namespace lilliput::md {
namespace {

struct WholePack {
  using V = Doubles;
  using F = Floats;
  static Doubles load(const double* from) { return Doubles::load(from); }
  static void store(double* to, Doubles values) { values.store(to); }
};

template <class Real>
class TileMover {
  using Four = RowVector<double>;
  static constexpr int most_places = Tile::most_members * Tile::width;

 public:
  TileMover(const Motion<Real>& motion, Clock clock, int index, int mesh_weight)
      : atoms_(motion.atoms),
        clock_(clock),
        step_(motion, clock, mesh_weight),
        layout_(motion.tiles[index]),
        members_(motion.tile_atoms + layout_.first_atom),
        places_(layout_.members * Tile::width) {}

  /// Gives the kinetic energies, if `measure` is set. Meanwhile asks for the next tile's rows.
  Vector move(bool measure, const int* next_atoms, int next_places) {
    find_atoms();
    load();
    for (int first = 0; first < places_; first += lanes) {
      if (first < next_places) prefetch_rows(next_atoms + first);
      kick(first);
    }
    for (int group = 0; group < Tile::width; group += lanes) {
      step_.template constrain<WholePack>(tile_, layout_, group);
    }
    Vec3<Doubles> kinetic{};
    for (int first = 0; first < places_; first += lanes) {
      const Vec3<Doubles> velocity = velocity_of(first);
      if (measure) kinetic += kinetic_of(first, velocity);
      velocities_.set<WholePack>(first, velocity);
      publish(first);
      if (first < next_places) prefetch_slots(next_atoms + first);
    }
    store();
    return sum_of(kinetic);
  }

 private:
  void prefetch_rows(const int* atoms) const {
    for (int lane = 0; lane < lanes && atoms[lane] >= 0; ++lane) {
      prefetch(atoms_.anchors + atoms[lane]);
      prefetch_far(atoms_.images + atoms[lane]);
      prefetch_far(atoms_.positions + atoms[lane]);
      prefetch_far(atoms_.velocities + atoms[lane]);
    }
  }

  void prefetch_slots(const int* atoms) const {
    for (int lane = 0; lane < lanes && atoms[lane] >= 0; ++lane) {
      const int slot = atoms_.anchors[atoms[lane]].slot;
      prefetch_to_write(atoms_.pair_forces + slot);
      prefetch_to_write(atoms_.sites + slot);
    }
  }

  /// An empty place repeats the first group's atom, and is never stored.
  void find_atoms() {
    for (int place = 0; place < places_; ++place) {
      const int stand_in = members_[place - place % Tile::width];
      const int atom = members_[place] >= 0 ? members_[place]
                       : stand_in >= 0      ? stand_in
                                            : *members_;
      sources_[place] = atom;
      slots_[place] = atoms_.anchors[atom].slot;
    }
  }

  void load() {
    for (int first = 0; first < places_; first += 4) {
      const auto to_fields = [&](TileVectors& vectors, double* last, const auto& row_of) {
        transpose_doubles([&](int i) { return row_of(first + i); },
                          [&](int field, Four values) {
                            values.store((field < 3 ? vectors.values[field] : last) + first);
                          });
      };
      to_fields(tile_.after, charges_, [&](int place) {
        const int atom = sources_[place];
        ForceSum sum = atoms_.pair_forces[slots_[place]];
        if (atom < atoms_.listed_count) {
          add_words(sum, RowVector<std::int64_t>::load(atoms_.listed_forces[atom]));
        }
        return RowVector<std::int64_t>::load(sum).as<double>();
      });
      to_fields(tile_.before, tile_.inverse_mass,
                [&](int place) { return Four::load(atoms_.positions[sources_[place]]); });
      to_fields(velocities_, charges_,
                [&](int place) { return Four::load(atoms_.velocities[sources_[place]]); });
    }
  }

  void kick(int first) {
    Vec3<Floats> noise{};
    if (step_.has_noise()) {
      Row<int> words[lanes];
      for (int lane = 0; lane < lanes; ++lane)
        words[lane] = step_.random_words(sources_[first + lane]);
      const auto fields =
          rows_to_packs<int>([&](int lane) { return RowVector<int>::load(words[lane]); });
      noise = normal_vector<Floats>(fields) * step_.noise_scale();
    }
    const bool is_extra = layout_.kind == Tile::Kind::water && first >= 3 * Tile::width;
    const Vec3<Doubles> force = tile_.after.get<WholePack>(first) * (1 / FixedForce<Real>::scale);
    const Row<Doubles> position = tile_.before.get<WholePack>(first).with(inverse_masses(first));
    tile_.after.set<WholePack>(
        first, is_extra ? force
                        : step_.drifted(position, velocities_.get<WholePack>(first), force, noise));
  }

  Doubles inverse_masses(int first) const { return Doubles::load(tile_.inverse_mass + first); }
  Mask is_filled(int first) const { return Ints::load(members_ + first) >= 0; }
  Mask has_mass(int first) const { return Floats(inverse_masses(first)) > Floats(0); }
  static Doubles ones_where(Mask mask) { return Doubles(select(mask, Floats(1), Floats(0))); }

  /// An atom that has blown up stays where it was, so that the other kernels meet no wild numbers.
  Vec3<Doubles> velocity_of(int first) {
    const auto stride = [&] {
      return tile_.after.get<WholePack>(first) - tile_.before.get<WholePack>(first);
    };
    for (auto wild = (!is_sound<Floats>(stride())).bits(); wild != 0; wild &= wild - 1) {
      const int place = first + lowest_bit(wild);
      step_.report_failure(sources_[place]);
      tile_.after.set(place, tile_.before.get(place));
    }
    return stride() * (ones_where(has_mass(first)) * step_.inverse_step());
  }

  Vec3<Doubles> kinetic_of(int first, const Vec3<Doubles>& velocity) const {
    const Doubles counts = ones_where(has_mass(first) & is_filled(first));
    return step_.kinetic(velocities_.get<WholePack>(first), velocity,
                         counts / (inverse_masses(first) + (1.0 - counts)));
  }

  void publish(int first) const {
    const Control& control = *clock_.control;
    const int* const sources = sources_ + first;
    const auto images = rows_to_packs<int>(
        [&](int lane) { return RowVector<int>::load(atoms_.images[sources[lane]]); });
    const auto anchors = rows_to_packs<float>([&](int lane) {
      return RowVector<float>::load(&atoms_.anchors[sources[lane]].fraction.x);
    });
    const Vec3<Doubles> home = tile_.after.get<WholePack>(first) -
                               control.cell.reduced.combine(xyz(images).template as<Doubles>());
    if (any(atoms_.has_strayed(control, home, xyz(anchors)))) {
      atomic_max(&clock_.control->search_step, clock_.now() + 1);
    }
    const PacksAsRows<Coordinate<Real>> sites(sites_of(home, Doubles::load(charges_ + first)));
    for (int lane = 0; lane < lanes && members_[first + lane] >= 0; ++lane) {
      sites[lane].store(atoms_.sites[slots_[first + lane]]);
    }
  }

  Row<Pack<Coordinate<Real>>> sites_of(const Vec3<Doubles>& home, Doubles charges) const {
    if constexpr (std::is_same_v<Real, float>) {
      // Adding 1.5 x 2^52 rounds to a whole number.
      const Vec3<Doubles> magic{0x1.8p52, 0x1.8p52, 0x1.8p52};
      const Vec3<Doubles> ticks = (home * clock_.control->cell.ticks_per_angstrom + magic) - magic;
      return ticks.as<Ints>().with(bit_cast<Ints>(Floats(charges)));
    } else {
      return home.with(charges);
    }
  }

  void store() const {
    for (int first = 0; first < places_; first += 4) {
      const auto to_rows = [&](const TileVectors& vectors, const double* last, Row<double>* rows) {
        transpose_doubles(
            [&](int field) {
              return Four::load((field < 3 ? vectors.values[field] : last) + first);
            },
            [&](int i, Four row) {
              if (members_[first + i] >= 0) row.store(rows[members_[first + i]]);
            });
      };
      to_rows(tile_.after, tile_.inverse_mass, atoms_.positions);
      to_rows(velocities_, charges_, atoms_.velocities);
    }
    ForceSum* const pair_forces = atoms_.pair_forces;
    for (int place = 0; place < places_; ++place) {
      pair_forces[slots_[place]] = {};
      if (sources_[place] < atoms_.listed_count) atoms_.listed_forces[sources_[place]] = {};
    }
  }

  const Atoms<Real>& atoms_;
  Clock clock_;
  Step<Real> step_;
  Tile layout_;
  const int* members_;
  int places_;
  alignas(64) TileState tile_;
  TileVectors velocities_;
  double charges_[most_places];
  int sources_[most_places], slots_[most_places];
};

}  // namespace

template <class Real>
__attribute__((flatten)) void move_tile(const Motion<Real>& motion, Clock clock, int index,
                                        int next, int mesh_weight, bool measure, int worker) {
  const Tile ahead = motion.tiles[next];
  const Vector kinetic =
      TileMover<Real>(motion, clock, index, mesh_weight)
          .move(measure, motion.tile_atoms + ahead.first_atom, ahead.members * Tile::width);
  if (measure) motion.atoms.tallies.add(tally::kinetic_before, worker, kinetic);
}

template void move_tile(const Motion<float>&, Clock, int, int, int, bool, int);
template void move_tile(const Motion<double>&, Clock, int, int, int, bool, int);

}  // namespace lilliput::md
