#include "physics/md/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "physics/md/ledger.hpp"
#include "physics/md/motion/leapfrog.hpp"
#include "physics/md/motion/molecules.hpp"
#include "physics/md/motion/water_order.hpp"
#include "physics/md/traversal.hpp"
#include "platforms/machine.hpp"

namespace lilliput::md {
namespace {

constexpr int steps_per_graph = 10;

void add_steps(const Exec& exec, Control* control, int steps) {
  for_each(
      exec, "md::engine::count", 1, KOKKOS_LAMBDA(Index) { control->step += steps; });
}

/// Rows of zeros but for their last fields, and one more for the atom that fills empty slots.
template <class Function>
std::vector<Row<double>> rows_with(const std::vector<double>& values, const Function& function) {
  std::vector<Row<double>> rows(values.size() + 1);
  for (std::size_t atom = 0; atom < values.size(); ++atom) rows[atom].w = function(values[atom]);
  return rows;
}

template <class Real>
class DeviceEngine final : public Engine {
 public:
  DeviceEngine(const System& system, const State& state, const DynamicsSettings& settings)
      : system_(system),
        settings_(settings),
        exec_(stream_.exec()),
        owner_(exec_),
        groups_(system),
        tables_(system),
        order_(exec_, system, groups_, tables_),
        ledger_(exec_, {settings.temperature, settings.pressure, settings.time_step,
                        static_cast<double>(degrees_of_freedom(system, settings)), settings.seed}),
        molecules_(exec_, system),
        control_(owner_.zeros<Control>(1)),
        targets_(owner_.zeros<Targets>(batch_limit)),
        positions_(owner_.upload(
            rows_with(system.masses, [](double mass) { return mass > 0 ? 1 / mass : 0; }))),
        velocities_(owner_.upload(rows_with(system.charges, [](double charge) { return charge; }))),
        staging_(state.positions),
        kept_forces_(owner_.zeros<Row<double>>(system.atom_count())),
        restraint_values_(owner_.zeros<double>(system.geometric_restraints.size())) {
    if (settings.pressure.barostat == Barostat::monte_carlo) {
      saved_positions_ = owner_.zeros<Row<double>>(system.atom_count());
    }
    mirror_.cell = make_cell(lattice_of(state.box));
    mirror_.halted_at = mirror_.failed_at = mirror_.failed_atom = never;
    order_.take_in(staging_, positions_);
    lay_out();
    set_velocities(state.velocities);
  }

  void queue_steps(std::int64_t first_step, const std::vector<StepOrder>& orders) override {
    orders_ = orders;
    std::vector<Targets> targets(orders.size());
    for (std::size_t step = 0; step < orders.size(); ++step) targets[step] = orders[step].targets;
    mirror_.first_step = first_step;
    queue_batch(std::move(targets), [this] {
      const int count = static_cast<int>(orders_.size());
      for (int step = mirror_.step; step < count; step += steps_per_graph) {
        launch_steps(&orders_[step], min(steps_per_graph, count - step));
      }
    });
  }

  std::vector<Measurement> await_steps() override {
    await_batch();
    if (mirror_.failed_at != never) report_failure();

    std::vector<Measurement> measurements;
    for (int step = 0; step < static_cast<int>(orders_.size()); ++step) {
      if (!orders_[step].measure) continue;
      Measurement& found = measurements.emplace_back(ledger_.read(step, field_->volume_terms()));
      if (!uses_virial()) found.virial = {};
    }
    return measurements;
  }

  Measurement evaluate(const Targets& targets) override {
    return measure_at_rest(targets, [&](Clock clock) {
      traversal_->add_forces(clock, {{true, true}, 1, true});
      molecules_.find_centres(exec_, field_->atoms());
      molecules_.measure(exec_, field_->atoms(), clock);
      leapfrog_->keep_forces(exec_, clock, 1, kept_forces_);
      leapfrog_->measure_velocities(exec_, control_);
    });
  }

  double potential_energy(const Targets& targets) override {
    const auto launch = [&](Clock clock) {
      traversal_->add_forces(clock, {{true, false}, 0, true});
    };
    return measure_at_rest(targets, launch).potential.total();
  }

  Measurement evaluate_at(Vectors& positions, Vectors& forces) override {
    traversal_->reunite();
    order_.take_in(positions, positions_);
    publish();
    if (!system_.extra_points.empty()) order_.hand_out(positions_, 1, positions);
    const Measurement found = evaluate({});
    order_.hand_out(kept_forces_, 1, forces);
    return found;
  }

  void set_velocities(std::vector<Point> velocities) override {
    traversal_->reunite();
    velocities.resize(system_.atom_count());
    for (const ExtraPoint& point : system_.extra_points) velocities[point.atom] = {};
    staging_.assign(velocities);
    order_.take_in(staging_, velocities_);
    mirror_.velocity_scale = 1;
  }

  std::vector<Point> positions() override { return points_of(positions_, 1); }
  std::vector<Point> velocities() override {
    return points_of(velocities_, mirror_.velocity_scale);
  }
  std::vector<Point> forces() override { return points_of(kept_forces_, 1); }

  std::vector<double> restraint_values() override {
    return download(exec_, restraint_values_, system_.geometric_restraints.size());
  }

  Box box() override { return box_of(mirror_.cell.edges); }
  long searches() override { return mirror_.searches; }

  void remove_momentum() override {
    traversal_->reunite();
    push_control();
    leapfrog_->measure_velocities(exec_, control_);
    ledger_.collect(exec_, {control_, 0});
    leapfrog_->remove_momentum(exec_, ledger_.sums());
  }

  void scale_box(const Point& factors) override {
    traversal_->reunite();
    saved_cell_ = mirror_.cell;
    copy_bytes(exec_, saved_positions_, positions_, row_bytes());
    mirror_.box_scale = vector_of(factors);
    mirror_.cell.scale(mirror_.box_scale);
    push_control();
    molecules_.find_centres(exec_, field_->atoms());
    molecules_.scale(exec_, field_->atoms(), {control_, -1});
    pull_control();
  }

  void undo_scale_box() override {
    mirror_.cell = saved_cell_;
    copy_bytes(exec_, positions_, saved_positions_, row_bytes());
    publish();
  }

  void follow_box() override {
    const double width = narrowest_width(box());
    if (!(width > 2 * settings_.forces.cutoff)) {
      throw RunError{
          fmt::format("step {}", mirror_.first_step),
          fmt::format("the box has shrunk to a width of {:.3f} A, less than twice cut", width),
          "lower cut, or add solvent"};
    }
    const Vector ratio = times(mirror_.cell.edges.diagonal(), laid_out_for_.inverse().diagonal());
    if (std::max({ratio.x, ratio.y, ratio.z}) > 1.04 ||
        std::min({ratio.x, ratio.y, ratio.z}) < 0.9) {
      lay_out();
    }
  }

  void reorder() override {
    traversal_->reunite();
    mirror_.search_step = 0;
    push_control();
    sort_atoms(exec_, field_->search(), {control_, 0});
    order_.follow_slots(field_->search().list, control_, positions_, velocities_);
    publish();
  }

  void repeat(Phase phase, int times) override {
    push_control();
    for (int i = 0; i < times; ++i) traversal_->repeat(phase, control_);
    exec_.fence();
  }

  SavedState save() override {
    SavedState saved;
    saved.put("positions", positions());
    saved.put("velocities", points_of(velocities_, 1));
    saved.put("", mirror_.cell);
    saved.put("layout_edges", laid_out_for_);
    saved.arrays["velocity_scale"] = {mirror_.velocity_scale};
    saved.arrays["batch_start"] = {static_cast<double>(mirror_.first_step)};
    saved.arrays["searches"] = {static_cast<double>(mirror_.searches)};
    saved.arrays["atom_order"] = order_.save();
    field_->save_copies(saved, mirror_.cluster_count);
    if (mirror_.search_step == 0) return saved;
    const SortBuffers& buffers = field_->search().buffers;
    saved.put("search_positions", points_of(buffers.searched_positions, 1));
    saved.put("search_", download(exec_, buffers.searched_cell, 1).front());
    return saved;
  }

  void restore(const SavedState& saved) override {
    const std::size_t atoms = system_.masses.size();
    mirror_.cell.edges = saved.lattice(saved.has("layout_edges", 6) ? "layout_edges" : "edges");
    lay_out();
    if (saved.has("atom_order", atoms)) order_.restore(saved.numbers("atom_order", atoms));
    // The order of the pair list decides how single precision rounds.
    const bool has_search = saved.has("search_positions", 3 * atoms);
    if (has_search) {
      put_atoms(saved.points("search_positions", atoms), saved.cell("search_"));
      potential_energy({});
    }
    put_atoms(saved.points("positions", atoms), saved.cell(""));
    set_velocities(saved.points("velocities", atoms));
    mirror_.velocity_scale = saved.number_or("velocity_scale", 1);
    mirror_.first_step = std::llround(saved.number_or("batch_start", 0));
    mirror_.searches = static_cast<int>(saved.number_or("searches", 0));
    mirror_.search_step =
        field_->restore_copies(saved, mirror_.cluster_count) && has_search ? -1 : 0;
  }

 private:
  bool uses_virial() const { return settings_.pressure.barostat == Barostat::berendsen; }
  bool rescales() const {
    const Thermostat thermostat = settings_.temperature.thermostat;
    return thermostat == Thermostat::berendsen || thermostat == Thermostat::bussi;
  }

  // Between batches `mirror_` is the truth, and the device's step is 0.
  void push_control() const { copy_bytes(exec_, control_, &mirror_, sizeof(Control)); }
  void pull_control() { mirror_ = download(exec_, control_, 1).front(); }

  std::size_t row_bytes() const { return system_.masses.size() * sizeof(Row<double>); }

  std::vector<Point> points_of(const Row<double>* rows, double factor) {
    traversal_->reunite();
    order_.hand_out(rows, factor, staging_);
    return staging_.points();
  }

  void put_atoms(const std::vector<Point>& positions, const Cell& cell) {
    staging_.assign(positions);
    order_.take_in(staging_, positions_);
    mirror_.cell = cell;
    publish();
    order_.take_in(staging_, positions_);  // that has placed the extra points, with other rounding
  }

  void publish() {
    push_control();
    leapfrog_->publish(exec_, {control_, 0});
    pull_control();
  }

  void lay_out() {
    if (traversal_) traversal_->reunite();
    exec_.fence();
    graphs_.clear();
    laid_out_for_ = mirror_.cell.edges;
    const Vector stretch = mirror_.cell.stretch;
    mirror_.cell = make_cell(laid_out_for_);
    mirror_.cell.stretch = stretch;
    mirror_.search_step = 0;
    traversal_.reset();
    field_.emplace(exec_, system_, settings_.forces, box(),
                   SharedState{groups_, tables_, positions_, velocities_, order_.names(),
                               ledger_.tallies(), targets_, restraint_values_});
    leapfrog_.emplace(exec_, system_, groups_, settings_, field_->atoms(), targets_);
    traversal_ = make_traversal(exec_, *field_, leapfrog_->motion(), settings_.forces.ranks);
    publish();
  }

  void launch_step(Clock clock, const StepOrder& order) {
    const Wanted wanted{
        {order.measure, uses_virial()}, order.mesh_weight, uses_virial() || order.keep_forces};
    beside_centres([&] { traversal_->add_forces(clock, wanted); });
    if (uses_virial()) molecules_.measure(exec_, field_->atoms(), clock);
    if (order.keep_forces) leapfrog_->keep_forces(exec_, clock, order.mesh_weight, kept_forces_);
    traversal_->move(clock, wanted, order.measure || rescales());
    beside_centres([&] {
      if (wanted.tallied.any() || rescales()) ledger_.collect(exec_, clock);
      if (uses_virial() || rescales())
        ledger_.couple(exec_, clock, targets_, field_->volume_terms());
    });
    if (uses_virial()) molecules_.scale(exec_, field_->atoms(), clock);
  }

  /// Berendsen's barostat needs the molecules' centres before and after each move.
  template <class Launch>
  void beside_centres(const Launch& launch) {
    if (!uses_virial()) return launch();
    forked_.record(exec_);
    forked_.hold(side_.exec());
    molecules_.find_centres(side_.exec(), field_->atoms());
    joined_.record(side_.exec());
    launch();
    joined_.hold(exec_);
  }

  void launch_steps(const StepOrder* orders, int count) {
    const std::vector<StepOrder> steps(orders, orders + count);
    std::vector<int> key;
    key.reserve(steps.size());
    for (const StepOrder& order : steps) {
      key.push_back(4 * order.mesh_weight + (order.keep_forces ? 2 : 0) + (order.measure ? 1 : 0));
    }
    const auto launches = [this, steps, count] {
      for (int offset = 0; offset < count; ++offset) launch_step({control_, offset}, steps[offset]);
      add_steps(exec_, control_, count);
    };
    // Ranks meet on the host at every step, which a graph cannot hold.
    if (settings_.forces.ranks.count() > 1) return launches();
    graphs_.try_emplace(key, exec_, launches).first->second.replay();
  }

  /// `launch` queues the steps from `mirror_.step` on.
  void queue_batch(std::vector<Targets> targets, std::function<void()> launch) {
    batch_targets_ = std::move(targets);
    launch_batch_ = std::move(launch);
    copy_bytes(exec_, targets_, batch_targets_.data(), batch_targets_.size() * sizeof(Targets));
    push_control();
    launch_batch_();
  }

  /// Launches the batch again from any step whose pair list overflowed.
  void await_batch() {
    for (;;) {
      pull_control();
      if (mirror_.halted_at == never || mirror_.failed_at != never) break;
      graphs_.clear();
      field_->reserve_lists(mirror_.longest_list);
      field_->discard_forces();
      mirror_.step = mirror_.search_step = std::exchange(mirror_.halted_at, never);
      push_control();
      launch_batch_();
    }
    const bool search_is_due = mirror_.step > 0 && mirror_.search_step == mirror_.step;
    mirror_.search_step = search_is_due ? 0 : -1;
    mirror_.step = 0;
  }

  template <class Launch>
  Measurement measure_at_rest(const Targets& targets, const Launch& launch) {
    queue_batch({targets}, [&] {
      launch(Clock{control_, 0});
      ledger_.collect(exec_, {control_, 0});
      field_->discard_forces();
    });
    await_batch();
    return ledger_.read(0, field_->volume_terms());
  }

  [[noreturn]] void report_failure() const {
    throw RunError{
        fmt::format("step {}", mirror_.first_step + mirror_.failed_at),
        fmt::format("the run blew up: atom {} or one bonded to it moved too far in one step",
                    mirror_.failed_atom + 1),
        "minimise first, look for a clash at that atom, or lower dt"};
  }

  const System& system_;
  DynamicsSettings settings_;
  Stream stream_{Stream::Priority::urgent}, side_;
  Event forked_, joined_;
  Exec exec_;
  Owner owner_;
  Groups groups_;
  BondedTables tables_;
  WaterOrder order_;
  Ledger ledger_;
  Molecules<Real> molecules_;

  Control* control_;
  Control mirror_{};
  Targets* targets_;
  Row<double>* positions_;
  Row<double>* velocities_;
  Vectors staging_;
  Row<double>* kept_forces_;
  double* restraint_values_;
  Row<double>* saved_positions_ = nullptr;
  Cell saved_cell_{};

  Lattice<double> laid_out_for_{};
  std::optional<ForceField<Real>> field_;
  std::optional<Leapfrog<Real>> leapfrog_;
  std::unique_ptr<Traversal> traversal_;
  std::map<std::vector<int>, Graph> graphs_;

  // The batch that is under way.
  std::vector<StepOrder> orders_;
  std::vector<Targets> batch_targets_;
  std::function<void()> launch_batch_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const System& system, const State& state,
                                    const DynamicsSettings& settings) {
  start_back_end();
  // A small system gains more by running the mesh beside the pairs than it loses in cache.
  use_one_cache_split(system.atom_count() < 40'000);
  if (settings.forces.precision == Precision::full) {
    return std::make_unique<DeviceEngine<double>>(system, state, settings);
  }
  return std::make_unique<DeviceEngine<float>>(system, state, settings);
}

}  // namespace lilliput::md
