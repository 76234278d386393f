#include "physics/md/motion/molecules.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace lilliput::md {
namespace {

constexpr int piece_size = 4;

/// A host thread sums many pieces before each atomic addition; a GPU needs a thread for each.
constexpr int pieces_per_task = on_gpu ? 1 : 128;

struct Centres {
  const MoleculePiece* pieces;
  const MoleculeMember* members;
  CentreSum* pools;

  enum Kind { position, velocity };

  /// Calls `visit(k, member, 1)` for each member. A GPU thread has all its loads in flight at once
  /// if it goes on to `piece_size`, so it also calls `visit(k, last member, 0)`.
  template <class Visit>
  LILLIPUT_INLINE void for_each_member(const MoleculePiece& piece, const Visit& visit) const {
    LILLIPUT_UNROLL
    for (int k = 0; k < piece_size; ++k) {
      if (!on_gpu && k >= piece.count) break;
      visit(k, members[piece.first + min(k, piece.count - 1)], k < piece.count ? 1.0 : 0.0);
    }
  }

  LILLIPUT_INLINE Vector part(const MoleculePiece& piece, const Row<double>* vectors) const {
    Vector sum{};
    for_each_member(piece, [&](int, const MoleculeMember& member, double counts) {
      sum += xyz(vectors[member.atom]) * (member.share * counts);
    });
    return sum;
  }

  LILLIPUT_INLINE Vector whole(const MoleculePiece& piece, const Row<double>* vectors,
                               Kind kind) const {
    return piece.pool < 0 ? part(piece, vectors) : centre_of(pools[2 * piece.pool + kind]);
  }
};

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
void Molecules<Real>::find_centres(const Exec& exec, const Atoms<Real>& atoms) const {
  const Centres centres{pieces_.data(), members_.data(), pools_.data()};
  const Index count = pooled_pieces_;
  constexpr int run = on_gpu ? 1 : 32;
  fill(exec, pools_, CentreSum{});
  for_each(
      exec, "md::molecules::find_centres", divide_up(count, run), KOKKOS_LAMBDA(Index task) {
        Vector position{};
        Vector velocity{};
        for (Index i = task * run, end = min(i + run, count); i < end; ++i) {
          const MoleculePiece piece = centres.pieces[i];
          position += centres.part(piece, atoms.positions);
          velocity += centres.part(piece, atoms.velocities);
          if (i + 1 < end && centres.pieces[i + 1].pool == piece.pool) continue;
          add_to_centre(centres.pools[2 * piece.pool + Centres::position], position);
          add_to_centre(centres.pools[2 * piece.pool + Centres::velocity], velocity);
          position = velocity = {};
        }
      });
}

template <class Real>
void Molecules<Real>::measure(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const {
  const Centres centres{pieces_.data(), members_.data(), pools_.data()};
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
          centres.for_each_member(piece, [&](int, const MoleculeMember& member, double counts) {
            const Vector arm = xyz(atoms.positions[member.atom]) - centre;
            virial += times(arm, atoms.nonbonded_force(member.atom, 1)) * counts;
          });
        }
        atoms.tallies.add(tally::molecular_kinetic, static_cast<int>(task), kinetic);
        atoms.tallies.add(tally::virial, static_cast<int>(task), virial);
      });
}

template <class Real>
void Molecules<Real>::scale(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const {
  const Centres centres{pieces_.data(), members_.data(), pools_.data()};
  for_each(
      exec, "md::molecules::scale", pieces_.size(), KOKKOS_LAMBDA(Index i) {
        if (clock.halted()) return;
        const MoleculePiece piece = centres.pieces[i];
        const Vector centre = centres.whole(piece, atoms.positions, Centres::position);
        const Vector shift = times(centre, clock.control->box_scale - Vector{1, 1, 1});
        Row<double> moved[piece_size];
        Placement<Real> placements[piece_size];
        centres.for_each_member(piece, [&](int k, const MoleculeMember& member, double) {
          const Row<double> position = atoms.positions[member.atom];
          moved[k] = (xyz(position) + shift).with(position.w);
          placements[k] = atoms.place(*clock.control, member.atom, xyz(moved[k]),
                                      atoms.velocities[member.atom].w);
        });
        centres.for_each_member(piece, [&](int k, const MoleculeMember& member, double) {
          atoms.positions[member.atom] = moved[k];
          atoms.publish(*clock.control, clock.now() + 1, member.atom, placements[k]);
        });
      });
}

template class Molecules<float>;
template class Molecules<double>;

}  // namespace lilliput::md
