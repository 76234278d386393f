#include "physics/md/motion/molecules.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace lilliput::md {
namespace {

constexpr int piece_size = 8;

/// A host thread sums many pieces before each atomic addition; a GPU needs a thread for each.
constexpr int pieces_per_task = on_gpu ? 1 : 128;

struct Centres {
  const MoleculePiece* pieces;
  const MoleculeMember* members;
  CentreSum* pools;

  enum Kind { position, velocity };

  LILLIPUT_INLINE Vector part(const MoleculePiece& piece, const Row<double>* vectors) const {
    Vector sum{};
    for (int i = piece.first; i < piece.first + piece.count; ++i) {
      sum += xyz(vectors[members[i].atom]) * members[i].share;
    }
    return sum;
  }

  LILLIPUT_INLINE Vector whole(const MoleculePiece& piece, const Row<double>* vectors,
                               Kind kind) const {
    return piece.pool < 0 ? part(piece, vectors) : centre_of(pools[2 * piece.pool + kind]);
  }
};

template <class Real>
Centres pool_centres(const Exec& exec, const Atoms<Real>& atoms, const Array<MoleculePiece>& pieces,
                     int pooled_pieces, const Array<MoleculeMember>& members,
                     const Array<CentreSum>& pools) {
  const Centres centres{pieces.data(), members.data(), pools.data()};
  fill(exec, pools, CentreSum{});
  for_each(
      exec, "md::molecules::pool_centres", pooled_pieces, KOKKOS_LAMBDA(Index i) {
        const MoleculePiece piece = centres.pieces[i];
        CentreSum* const pool = centres.pools + 2 * piece.pool;
        add_to_centre(pool[Centres::position], centres.part(piece, atoms.positions));
        add_to_centre(pool[Centres::velocity], centres.part(piece, atoms.velocities));
      });
  return centres;
}

}  // namespace

template <class Real>
Molecules<Real>::Molecules(const Exec& exec, const System& system) {
  const std::vector<int> molecule_of = molecule_of_each_atom(system);
  const int count = *std::max_element(molecule_of.begin(), molecule_of.end()) + 1;
  std::vector<double> masses(count);
  std::vector<int> starts(count + 1);
  for (int atom = 0; atom < system.atom_count(); ++atom) {
    masses[molecule_of[atom]] += system.masses[atom];
    ++starts[molecule_of[atom] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<MoleculeMember> members(molecule_of.size());
  std::vector<int> next = starts;
  for (int atom = 0; atom < system.atom_count(); ++atom) {
    const int molecule = molecule_of[atom];
    members[next[molecule]++] = {atom, system.masses[atom] / masses[molecule]};
  }

  std::vector<MoleculePiece> pieces;
  int pools = 0;
  for (int molecule = 0; molecule < count; ++molecule) {
    const int start = starts[molecule];
    const int end = starts[molecule + 1];
    const int pool = end - start > piece_size ? pools++ : -1;
    for (int first = start; first < end; first += piece_size) {
      pieces.push_back(
          {first, std::min(piece_size, end - first), pool, first == start ? masses[molecule] : 0});
    }
  }
  const auto is_pooled = [](const MoleculePiece& piece) { return piece.pool >= 0; };
  pooled_pieces_ = std::stable_partition(pieces.begin(), pieces.end(), is_pooled) - pieces.begin();

  members_ = upload(exec, "md::molecules::members", members);
  pieces_ = upload(exec, "md::molecules::pieces", pieces);
  pools_ = allocate<CentreSum>("md::molecules::pools", 2 * pools);
}

template <class Real>
void Molecules<Real>::measure(const Exec& exec, const Atoms<Real>& atoms, Clock clock,
                              int mesh_weight) const {
  const Centres centres = pool_centres(exec, atoms, pieces_, pooled_pieces_, members_, pools_);
  const Index count = pieces_.size();
  for_each(
      exec, "md::molecules::measure", divide_up(count, pieces_per_task), KOKKOS_LAMBDA(Index task) {
        if (clock.halted()) return;
        Vector kinetic{};
        Vector virial{};
        for (Index i = task * pieces_per_task; i < min((task + 1) * pieces_per_task, count); ++i) {
          const MoleculePiece piece = centres.pieces[i];
          const Vector velocity = centres.whole(piece, atoms.velocities, Centres::velocity) *
                                  clock.control->velocity_scale;
          kinetic += times(velocity, velocity) * (piece.mass / 2);
          const Vector centre = centres.whole(piece, atoms.positions, Centres::position);
          for (int member = piece.first; member < piece.first + piece.count; ++member) {
            const int atom = centres.members[member].atom;
            virial += times(xyz(atoms.positions[atom]) - centre,
                            atoms.nonbonded_force(atom, mesh_weight));
          }
        }
        atoms.tallies.add(tally::molecular_kinetic, static_cast<int>(task), kinetic);
        atoms.tallies.add(tally::virial, static_cast<int>(task), virial);
      });
}

template <class Real>
void Molecules<Real>::scale(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const {
  const Centres centres = pool_centres(exec, atoms, pieces_, pooled_pieces_, members_, pools_);
  for_each(
      exec, "md::molecules::scale", pieces_.size(), KOKKOS_LAMBDA(Index i) {
        if (clock.halted()) return;
        const MoleculePiece piece = centres.pieces[i];
        const Vector centre = centres.whole(piece, atoms.positions, Centres::position);
        const Vector shift = times(centre, clock.control->box_scale - Vector{1, 1, 1});
        for (int member = piece.first; member < piece.first + piece.count; ++member) {
          const int atom = centres.members[member].atom;
          atoms.move(*clock.control, clock.now() + 1, atom, xyz(atoms.positions[atom]) + shift);
        }
      });
}

template class Molecules<float>;
template class Molecules<double>;

}  // namespace lilliput::md
