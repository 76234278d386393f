// One warp takes each cluster. Each lane holds one listed atom at a time, and meets all members.
#include "physics/md/pairs/forces.hpp"
#include "physics/md/device/warp_sums.hpp"
#include "platforms/machine.hpp"

namespace lilliput::md {
namespace {

constexpr int warps_per_block = 4;

template <class Real>
struct WarpMemory {
  Members<Real> members;
  ForceChute<Real> chute;
};

template <class Real>
struct BlockMemory {
  WarpMemory<Real> of[warps_per_block];
};

template <class Real>
struct WarpChunk : Chunk<Real, int> {
  const PairModel<Real>& model;
  const Members<Real>& members;

  LILLIPUT_INLINE Real coefficient(int table, int member) const {
    const unsigned index = members.table_row[member] + (this->detail & detail_word::type_mask);
    return load_constant(model.coefficients[table] + index);
  }
};

/// Halves the members that a lane holds: it keeps one half, summed with its partner lane's.
template <int Count, class Real>
LILLIPUT_INLINE void fold(Vec3<Real>* forces) {
  constexpr int bit = Count * warp::size / cluster_size;
  const bool upper = (warp::lane() & bit) != 0;
  LILLIPUT_UNROLL
  for (int i = 0; i < Count; ++i) {
    const Vec3<Real> low = forces[i];
    const Vec3<Real> high = forces[i + Count];
    forces[i] = (upper ? +high : +low) + warp::shuffle_xor(upper ? +low : +high, bit);
  }
}

/// Sums over the lanes, so that four lanes end with each member's force, and adds it.
template <class Kind, class Real>
LILLIPUT_INLINE void add_member_forces(ForceSum* sums, Vec3<Real>* forces) {
  fold<4>(forces);
  fold<2>(forces);
  fold<1>(forces);
  const Vec3<Real> total = warp::sum<4>(forces[0]);
  const int lane = warp::lane();
  const Real part = (Kind::measure ? capped<Real>(total) : total)[lane % 4];
  if (lane % 4 < 3) FixedForce<Real>::add(reinterpret_cast<std::int64_t*>(sums) + lane, part);
}

template <class Kind, bool Virial, class Real>
LILLIPUT_INLINE RunSums<Real> pair_loop(const Pairs<Real>& pairs, const ClusterFrame<Real>& frame,
                                        WarpMemory<Real>& memory, const ListHead& head, int cluster,
                                        int begin) {
  const Index first = Index{cluster} * pairs.list.capacity + begin + warp::lane();
  const int* entries = pairs.list.entries + first;
  const int* details = pairs.list.details + first;
  const int end = min(head.count, begin + run_length * warp::size);

  // Entries are fetched two chunks ahead, and their sites one. Those beyond the end go unused.
  int code = load_once(entries);
  int next_code = begin + warp::size < end ? load_once(entries + warp::size) : code;
  int detail = begin < head.typed ? load_once(details) : 0;
  Site<Real> site = pairs.atoms.sites[code & entry::slot_mask];
  RunSums<Real> sums{};
  for (int start = begin; start < end; start += warp::size) {
    const WarpChunk<Real> chunk{
        {frame.template locate<Real>(site, code), detail}, pairs.model, memory.members};
    const int slot = code & entry::slot_mask;
    entries += warp::size;
    details += warp::size;
    code = next_code;
    site = pairs.atoms.sites[code & entry::slot_mask];
    if (start + 2 * warp::size < end) next_code = load_once(entries + warp::size);
    detail = start + warp::size < head.typed ? load_once(details) : 0;
    const Vec3<Real> force = interact<Kind>(pairs.model, memory.members, head, start, chunk, sums);
    if constexpr (Virial) sums.add_virial(xyz(chunk.at), force);
    memory.chute.add(pairs.atoms.pair_forces, slot, force);
  }
  return sums;
}

template <class Kind, bool Virial, class Real>
LILLIPUT_INLINE void add_cluster(const Pairs<Real>& pairs, const Cell& cell, int cluster,
                                 Tallied tallied, WarpMemory<Real>& memory) {
  const int first = cluster * cluster_size;
  const ListHead head = pairs.list.heads[cluster];
  const ClusterFrame<Real> frame(cell, pairs.atoms.sites[first]);
  warp::sync();
  if (const int i = warp::lane(); i < cluster_size) {
    memory.members.at[i] = frame.template locate<Real>(pairs.atoms.sites[first + i], 0);
    memory.members.table_row[i] = pairs.list.slot_types[first + i] * pairs.model.type_stride;
  }
  warp::sync();

  for (int begin = 0; begin < head.count; begin += run_length * warp::size) {
    RunSums<Real> sums = pair_loop<Kind, Virial>(pairs, frame, memory, head, cluster, begin);
    const Tallies& tallies = pairs.atoms.tallies;
    if (Kind::measure && tallied.energies) {
      tally_warp(tallies, Term::coulomb, cluster, sums.coulomb);
      tally_warp(tallies, Term::lennard_jones, cluster, sums.lennard_jones);
    }
    if (Virial && tallied.virial) {
      tally_warp(tallies, tally::virial, cluster, sums.whole_virial(memory.members));
    }
    add_member_forces<Kind>(pairs.atoms.pair_forces + first, sums.forces);
  }
}

template <class Kind, bool Virial, class Real>
void launch(const Exec& exec, const Pairs<Real>& pairs, const Control* control, Tallied tallied) {
  constexpr int resident_blocks = std::is_same_v<Real, double> ? 2 : 4;
  // A small system leaves a quarter of the registers to the mesh, whose chain of kernels is longer.
  const int per_unit = pairs.atoms.count < 100'000 ? 3 : 4;
  const int blocks =
      min(divide_up(pairs.list.cluster_limit, warps_per_block), per_unit * parallel_units());
  const int warps = blocks * warps_per_block;
  for_each_block<warps_per_block * warp::size, resident_blocks, BlockMemory<Real>>(
      exec, "md::pairs::forces", blocks, KOKKOS_LAMBDA(Block block, BlockMemory<Real> & memory) {
        // Each cluster that is taken draws one number, so the last number drawn is known.
        const int first = pairs.list.share.first(*control);
        const int count = pairs.list.share.end(*control) - first;
        for (int cluster = block.index * warps_per_block + block.warp(); cluster < count;) {
          const int drawn = block.lane() == 0 ? atomic_add(pairs.list.next_cluster, 1) : 0;
          add_cluster<Kind, Virial>(pairs, control->cell, first + cluster, tallied,
                                    memory.of[block.warp()]);
          if (block.lane() == 0 && drawn == count - 1) *pairs.list.next_cluster = 0;
          cluster = warps + warp::shuffle(drawn, 0);
        }
      });
}

}  // namespace

template <class Real>
void add_pair_forces(const Exec& exec, const Pairs<Real>& pairs, const Control* control,
                     Tallied tallied) {
  with_variant<Screening::table>(pairs.model, tallied.energies, [&](auto kind) {
    using Kind = decltype(kind);
    if (tallied.virial) return launch<Kind, true>(exec, pairs, control, tallied);
    launch<Kind, Kind::measure>(exec, pairs, control, tallied);
  });
}

template void add_pair_forces(const Exec&, const Pairs<float>&, const Control*, Tallied);
template void add_pair_forces(const Exec&, const Pairs<double>&, const Control*, Tallied);

}  // namespace lilliput::md
