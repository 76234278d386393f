// Pairs, mesh and bonded terms run side by side. The mesh is the longest chain of small kernels, so
// it has the main stream and goes first.
#include "physics/md/traversal.hpp"

#include "physics/md/teamwork.hpp"

namespace lilliput::md {
namespace {

template <class Real>
class Streams final : public Traversal {
 public:
  Streams(const Exec& exec, const ForceField<Real>& field, const Motion<Real>& motion,
          const Group& ranks)
      : main_(exec),
        field_(field),
        motion_(motion),
        alone_(ranks.count() == 1),
        team_(ranks, field.plan(), field.atoms().count, bundle_size * field.bonded().bundle_count),
        owner_(exec),
        mesh_(field.mesh()) {
    if (!team_.takes_mesh()) return;
    mesh_.words = owner_.zeros<MeshWord<Real>>(mesh_.points());
    mesh_.grid = owner_.zeros<Real>(mesh_.points());
    bricks_ = make_mesh_scratch(exec, mesh_);
    solve_ = make_mesh_solver(exec, mesh_);
  }

  void add_forces(Clock clock, const Wanted& wanted) override {
    const Exec& pairs = pair_stream_.exec();
    const Exec& bonded = bonded_stream_.exec();
    const bool measure = wanted.tallied.energies;
    started_.record(main_);
    started_.hold(pairs);
    started_.hold(bonded);

    Search<Real> search = field_.search();
    search.list.share = team_.share();
    sort_atoms(pairs, search, clock);
    build_lists(pairs, search, clock);
    add_pair_forces(pairs, own_pairs(), clock.control, wanted.tallied);

    if (team_.takes_bonded()) add_bonded_forces(bonded, field_.bonded(), measure);
    if (alone_) field_.restrain(bonded, clock, measure);
    if (team_.takes_mesh()) add_mesh_forces(clock, wanted);

    paired_.record(pairs);
    bonded_done_.record(bonded);
    paired_.hold(main_);
    bonded_done_.hold(main_);
    if (alone_) return;
    team_.pool(main_, field_.atoms(), search.list.slot_count(), clock.control,
               wanted.mesh_weight > 0);
    field_.restrain(main_, clock, measure);
  }

  void move(Clock clock, const Wanted& wanted, bool measure) override {
    move_tiles(main_, motion_, clock, wanted.mesh_weight, measure);
  }

  void reunite() override {}

  void repeat(Phase phase, Control* control) override {
    if (phase == Phase::pairs) add_pair_forces(main_, own_pairs(), control, {});
    if (phase == Phase::spread) spread_charges(main_, mesh_, control, bricks_);
    if (phase == Phase::solve) solve_(control, false, true);
    if (phase == Phase::gather) gather_forces(main_, mesh_, control);
    if (phase == Phase::update) move_tiles(main_, motion_, {control, 0}, 1, false);
  }

 private:
  Pairs<Real> own_pairs() const {
    Pairs<Real> pairs = field_.pairs();
    pairs.list.share = team_.share();
    return pairs;
  }

  void add_mesh_forces(Clock clock, const Wanted& wanted) {
    if (wanted.needs_mesh()) spread_charges(main_, mesh_, clock.control, bricks_);
    if (clock.offset == 0) {  // once in each graph, and out of the mesh's way
      spread_.record(main_);
      spread_.hold(bonded_stream_.exec());
      regroup_charges(bonded_stream_.exec(), mesh_, bricks_);
    }
    if (wanted.needs_mesh()) solve_(clock.control, wanted.tallied.any(), wanted.mesh_weight > 0);
    if (wanted.mesh_weight > 0) gather_forces(main_, mesh_, clock.control);
  }

  Exec main_;
  const ForceField<Real>& field_;
  Motion<Real> motion_;
  bool alone_;
  Teamwork team_;
  Stream pair_stream_, bonded_stream_;
  Event started_, spread_, paired_, bonded_done_;
  Owner owner_;
  Mesh<Real> mesh_;
  std::any bricks_;
  MeshSolver solve_;
};

}  // namespace

bool mesh_uses_slots() { return false; }

template <class Real>
std::unique_ptr<Traversal> make_traversal(const Exec& exec, const ForceField<Real>& field,
                                          const Motion<Real>& motion, const Group& ranks) {
  return std::make_unique<Streams<Real>>(exec, field, motion, ranks);
}

template std::unique_ptr<Traversal> make_traversal(const Exec&, const ForceField<float>&,
                                                   const Motion<float>&, const Group&);
template std::unique_ptr<Traversal> make_traversal(const Exec&, const ForceField<double>&,
                                                   const Motion<double>&, const Group&);

}  // namespace lilliput::md
