// The mesh is a chain of short stages. Pairs and bonded terms fill every wait in it, for other
// threads and for other ranks.
#include "physics/md/traversal.hpp"

#include <array>

#include "physics/md/mesh/spectrum.hpp"
#include "physics/md/mesh/stencils.hpp"
#include "physics/md/regions/divided_sort.hpp"
#include "physics/md/regions/kernels.hpp"
#include "physics/md/regions/partners.hpp"

namespace lilliput::md {
namespace {

constexpr int clusters_per_task = 4;

template <class Real>
class Regions final : public Traversal {
 public:
  Regions(const ForceField<Real>& field, const Motion<Real>& motion, const Group& ranks)
      : field_(field),
        atoms_(field.atoms()),
        motion_(motion),
        is_first_(ranks.is_first()),
        crew_(ranks),
        territory_(ranks, field.groups(), field.tables(), atoms_.count),
        partners_(ranks, field, territory_),
        divided_sort_(ranks, field.search(), territory_),
        planes_(field.mesh(), ranks),
        spectrum_(field.mesh(), ranks),
        slot_sums_(atoms_.pair_forces, field.search().list.slot_count(), worker_count()),
        listed_sums_(atoms_.listed_forces, atoms_.listed_count, worker_count()),
        reached_(divide_up(field.search().list.cluster_limit, clusters_per_task)) {
    for (int worker = 0; worker < worker_count(); ++worker) {
      builders_.emplace_back(field.search().list.slot_count());
    }
  }

  void add_forces(Clock clock, const Wanted& wanted) override {
    if (clock.halted()) return;
    wanted.everywhere ? partners_.reunite() : partners_.fetch_positions(clock);
    if (clock.search_is_due()) search(clock);
    if (clock.halted()) return;

    start(clock.control, wanted);
    if (wanted.needs_mesh()) {
      plan_spreading();
      plan_solving();
    }
    if (wanted.mesh_weight > 0) plan_gathering();
    plan_bonded();
    plan_pairs();
    plan_merging();
    crew_.run("md::regions::forces", stages_);
    if (is_first_) field_.restrain(Exec(), clock, wanted.tallied.energies);
    partners_.deliver_forces(*clock.control, wanted.everywhere);
  }

  void move(Clock clock, const Wanted& wanted, bool measure) override {
    if (clock.halted()) return;
    const std::vector<int>& tiles = territory_.tiles(wanted.everywhere);
    moves_.deal({0, static_cast<int>(tiles.size())});
    const auto work = [&](int worker, int task) {
      const int next = tiles[(task + 1) % tiles.size()];
      move_tile(motion_, clock, tiles[task], next, wanted.mesh_weight, measure, worker);
    };
    crew_.run("md::regions::move", {{&moves_, work}});
    if (!wanted.everywhere) partners_.compare_notes(*clock.control, measure);
  }

  void reunite() override { partners_.reunite(); }

  void repeat(Phase phase, Control* control) override {
    const Wanted wanted{{}, 1, true};
    if (phase == Phase::update) return move({control, 0}, wanted, false);
    start(control, wanted);
    if (phase == Phase::pairs) plan_pairs();
    if (phase == Phase::spread) plan_spreading();
    if (phase == Phase::solve) plan_solving();
    if (phase == Phase::gather) plan_gathering();
    crew_.run("md::regions::repeat", stages_);
  }

 private:
  void search(Clock clock) {
    partners_.is_whole() ? sort_whole(clock) : sort_divided(clock);
    for_each_list([&](int worker, int task) {
      builders_[worker].build(field_.search(), clock, clusters_of(task), reached_[task]);
    });
    partners_.follow_lists(*clock.control, reached_blocks());
    spreading_order_ = clusters_by_plane(field_.mesh(), clock.control->cell, territory_.slots());
  }

  void sort_whole(Clock clock) {
    sort_atoms(Exec(), field_.search(), clock);
    divide_slots(*clock.control);
    if (territory_.has_atoms() && clock.now() > 0) return;
    territory_.divide_atoms(atoms_.anchors);
    partners_.follow_atoms();
  }

  void sort_divided(Clock clock) {
    divided_sort_.count(clock);
    divide_slots(*clock.control);
    divided_sort_.fill(clock);
    for_each_list([&](int worker, int task) {
      builders_[worker].survey(field_.search().sorted, clock.control->cell, field_.search().radius,
                               clusters_of(task), reached_[task]);
    });
    divided_sort_.fetch(reached_blocks());
  }

  void divide_slots(const Control& control) {
    territory_.divide_slots(control.cluster_count * cluster_size, crew_.take_busy_seconds());
  }

  void for_each_list(Stage::Work work) {
    lists_.deal_like(pairs_, pair_tasks());
    crew_.run("md::regions::lists", {{&lists_, std::move(work)}});
  }

  /// By this rank's lists. One on its own has no use for them.
  std::vector<int> reached_blocks() const {
    std::vector<int> blocks;
    if (!planes_.is_divided()) return blocks;
    BlockCollector collector(territory_.slot_count());
    const Range tasks = pair_tasks();
    for (int task = tasks.first; task < tasks.end; ++task) collector.add_blocks(reached_[task]);
    collector.hand_over(blocks);
    return blocks;
  }

  Range pair_tasks() const {
    constexpr int task_slots = clusters_per_task * cluster_size;
    const Range slots = territory_.slots();
    return {divide_up(slots.first, task_slots), divide_up(slots.end, task_slots)};
  }

  Range clusters_of(int task) const {
    const int all = territory_.slot_count() / cluster_size;
    return {task * clusters_per_task, min((task + 1) * clusters_per_task, all)};
  }

  Range slots_of(int patch) const { return territory_.slots_of({patch, patch + 1}); }

  void start(Control* control, const Wanted& wanted) {
    control_ = control;
    wanted_ = wanted;
    stages_.clear();
    slot_sums_.start_step();
    listed_sums_.start_step();
    control->net_mesh_force = {};
  }

  /// A stage whose tasks are dealt in equal runs.
  void plan(Range range, Stage::Work work, Stage::Post post = {}) {
    Tasks& tasks = even_tasks_[stages_.size()];
    tasks.deal_evenly(range);
    stages_.push_back({&tasks, std::move(work), std::move(post)});
  }

  void plan_spreading() {
    planes_.start_step();
    plan(territory_.patches(), [this](int worker, int patch) {
      const Range slots = slots_of(patch);
      const int first = (slots.first - territory_.slots().first) / cluster_size;
      spread_patch(field_.mesh(), control_->cell, &spreading_order_[first],
                   slots.size() / cluster_size, worker, planes_);
    });
    if (!planes_.is_divided()) return;
    plan(
        planes_.all(), [this](int, int plane) { planes_.pool_foreign(plane); },
        [this](Messages& messages) { planes_.post_reach(messages); });
    plan({}, {}, [this](Messages& messages) { planes_.post_charges(messages); });
  }

  void plan_solving() {
    plan(
        planes_.own_pairs(),
        [this](int worker, int pair) { spectrum_.forward(planes_, pair, worker); },
        [this](Messages& messages) { spectrum_.post(messages, planes_, true); });
    plan(spectrum_.own_waves(), [this](int worker, int wave) {
      spectrum_.convolve(control_->cell, wave, wanted_.tallied.any(), worker);
    });
    if (wanted_.mesh_weight == 0) return;
    stages_.back().post = [this](Messages& messages) { spectrum_.post(messages, planes_, false); };
    plan(
        planes_.own_pairs(),
        [this](int worker, int pair) { spectrum_.inverse(planes_, pair, worker); },
        [this](Messages& messages) { planes_.post_potential(messages); });
  }

  void plan_gathering() {
    plan(territory_.patches(), [this](int worker, int patch) {
      std::array<int, patch_slots / block_rows> blocks{};
      const Range slots = slots_of(patch);
      for (int i = 0; i < int{blocks.size()}; ++i) {
        blocks[i] = min(slots.first + i * block_rows, slots.end - 1) / block_rows;
      }
      const Vector net = gather_patch(field_.mesh(), control_->cell, slots, planes_,
                                      wanted_.mesh_weight, {slot_sums_.open(worker, blocks)});
      add_force<Real>(control_->net_mesh_force, net);
    });
  }

  void plan_bonded() {
    plan({0, static_cast<int>(territory_.errands().size())}, [this](int worker, int task) {
      const Territory::Errand& errand = territory_.errands()[task];
      const Target<Real> target{listed_sums_.open(worker, errand.blocks)};
      for (const int bundle : errand.bundles) {
        add_bundle_forces(field_.bonded(), field_.bonded().bundles[bundle],
                          wanted_.tallied.energies, worker, target);
      }
    });
    stages_.back().loose = true;
  }

  void plan_pairs() {
    pairs_.deal(pair_tasks());
    const auto work = [this](int worker, int task) {
      add_cluster_forces(field_.pairs(), control_->cell, clusters_of(task), wanted_.tallied, worker,
                         {slot_sums_.open(worker, reached_[task])});
    };
    stages_.push_back({&pairs_, work, {}, true});
  }

  /// Each task takes its part of both sums.
  void plan_merging() {
    const int tasks = slot_sums_.merge_tasks();
    plan({0, tasks}, [this, tasks](int, int task) {
      slot_sums_.merge(task);
      const Range listed = Range{0, listed_sums_.merge_tasks()}.part(task, tasks);
      for (int each = listed.first; each < listed.end; ++each) listed_sums_.merge(each);
    });
  }

  const ForceField<Real>& field_;
  const Atoms<Real>& atoms_;
  Motion<Real> motion_;
  bool is_first_;
  Crew crew_;
  Territory territory_;
  Partners<Real> partners_;
  DividedSort<Real> divided_sort_;
  Planes<Real> planes_;
  Spectrum<Real> spectrum_;
  PrivateSums slot_sums_, listed_sums_;
  std::vector<ListBuilder> builders_;
  std::vector<std::vector<int>> reached_;  ///< by pair task: the blocks of slots
  std::vector<int> spreading_order_;       ///< of this rank's clusters

  Tasks lists_, pairs_, moves_;
  std::array<Tasks, 10> even_tasks_;

  // The evaluation that is under way.
  Control* control_ = nullptr;
  Wanted wanted_{};
  std::vector<Stage> stages_;
};

}  // namespace

bool mesh_uses_slots() { return true; }

template <class Real>
std::unique_ptr<Traversal> make_traversal(const Exec& /*exec*/, const ForceField<Real>& field,
                                          const Motion<Real>& motion, const Group& ranks) {
  return std::make_unique<Regions<Real>>(field, motion, ranks);
}

template std::unique_ptr<Traversal> make_traversal(const Exec&, const ForceField<float>&,
                                                   const Motion<float>&, const Group&);
template std::unique_ptr<Traversal> make_traversal(const Exec&, const ForceField<double>&,
                                                   const Motion<double>&, const Group&);

}  // namespace lilliput::md
