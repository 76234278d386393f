#include "physics/rtm/wavefield.hpp"

#include <string>
#include <utility>

#include "core/error.hpp"
#include "physics/rtm/absorber.hpp"
#include "physics/rtm/sizes.hpp"

namespace lilliput::rtm {
namespace {

constexpr int steps_between_checks = 256;
constexpr int steps_between_reports = 8;

/// Fills the halo above a free surface with the odd image of the cells below. `q` may be null.
void mirror(const Exec& exec, const Domain& domain, const Box& active, float* p, float* q) {
  const int depth = domain.halo[x_axis];
  const Box whole{{0, 0, 0}, {domain.grid.shape[x_axis], domain.grid.shape[y_axis], 1}};
  const Box box = domain.local(
      intersection(dilated(active, depth), intersection(dilated(domain.part, depth), whole)));
  if (box.empty() || domain.part.low[z_axis] > 0) return;
  const Layout layout = domain.layout;
  const int rows = box.size(y_axis);
  for_each(
      exec, "rtm::wavefield::mirror", box.cells(), KOKKOS_LAMBDA(Index i) {
        const Index at = layout.offset(box.low[x_axis] + static_cast<int>(i) / rows,
                                       box.low[y_axis] + static_cast<int>(i) % rows, 0);
        for (int field = 0; field < (q != nullptr ? 2 : 1); ++field) {
          float* const row = (field == 0 ? p : q) + at;
          row[0] = 0;
          for (int k = 1; k <= depth; ++k) row[-k] = -row[k];
        }
      });
}

/// The cells that no other rank needs, in whole vectors along z.
Box whole_vectors(Box interior) {
  interior.low[z_axis] = round_up(interior.low[z_axis], row_rule().granule);
  interior.high[z_axis] =
      max(round_down(interior.high[z_axis], row_rule().granule), interior.low[z_axis]);
  return interior;
}

/// An instability spreads at once, so a sample of the cells finds it.
void look_for_blow_up(const Exec& exec, const float* values, Index count, int* found) {
  constexpr Index spacing = 61;
  constexpr float absurd = 1e12F;  // for sources of unit strength
  for_each(
      exec, "rtm::wavefield::check", count / spacing, KOKKOS_LAMBDA(Index i) {
        if (!(abs(values[i * spacing]) < absurd)) *found = 1;
      });
}

}  // namespace

HaloExchange::Shape halo_shape(const Domain& domain, int fields) {
  return {domain.halo[x_axis], true, fields, domain.layout.plane, domain.layout.row};
}

Wavefield::Wavefield(const Propagator& propagator, WorkDone& work, Timetable& timetable)
    : propagator_(propagator),
      work_(work),
      timetable_(timetable),
      state_(allocate<float>("rtm::wavefield",
                             state_floats(propagator.domain, propagator.step.physics))),
      blown_up_(zeros<int>(propagator.exec, "rtm::wavefield::blown_up", 1)),
      step_(propagator.step),
      halos_(propagator.domain.crew, propagator.domain.cuts,
             halo_shape(propagator.domain, wave_fields(step_.physics))),
      interior_(whole_vectors(halos_.interior())),
      rim_(peel(step_.layout.all(), interior_)) {
  float* memory = state_.data() + step_.layout.size * 2 * wave_fields(step_.physics);
  for (int axis = 0; axis < 3; ++axis) {
    step_.layers[axis].memory = memory;
    memory += Absorber(propagator.domain, axis).memory_size;
  }
  restart(0);
}

// Field by field, so that each host thread is the first to touch the slab of x that it will update.
void Wavefield::restart(int level) {
  const auto total = static_cast<Index>(state_.size());
  for (Index first = 0; first < total; first += step_.layout.size) {
    const auto part = Kokkos::make_pair(first, min(first + step_.layout.size, total));
    fill(propagator_.exec, Array<float>(state_, part), 0.0F);
  }
  level_ = level;
}

void Wavefield::run_to(int level, const Emitter& emitter) {
  while (level_ != level) {
    step_to(level_ + (level > level_ ? 1 : -1), emitter);
    if (++unchecked_steps_ == steps_between_checks) finish();
    if (unchecked_steps_ % steps_between_reports == 0) work_.show();
  }
}

// The rim goes first, so that it travels to the other ranks while the interior is updated.
void Wavefield::step_to(int level, const Emitter& emitter) {
  const Exec& exec = propagator_.exec;
  const Domain& domain = propagator_.domain;
  const Box& active = propagator_.active[level];
  const int now = std::exchange(level_, level);
  if (active.empty()) return;

  step_.p = field(0, now);
  step_.q = field(1, now);
  step_.p_next = field(0, level);
  step_.q_next = field(1, level);
  const HaloExchange::Fields next{step_.p_next, step_.q_next};
  const Box own = domain.own(active);
  if (!rim_.empty()) {
    for (const Box& side : rim_) update(intersection(own, side));
    emitter.emit(exec, now, step_.p_next, step_.q_next, interior_, false);
    const auto copying = timetable_.time(copying_halos);
    halos_.start(exec, next, needed_at(level));
  }
  update_interior(intersection(own, interior_));
  emitter.emit(exec, now, step_.p_next, step_.q_next, interior_, true);
  if (!rim_.empty()) {
    {
      const auto waiting = timetable_.time(waiting_for_halos);
      halos_.wait();
    }
    const auto copying = timetable_.time(copying_halos);
    halos_.finish(exec, next);
  }
  if (domain.free_surface) mirror(exec, domain, active, step_.p_next, step_.q_next);
  work_.add(own.cells());
}

// Cells that no step has reached are zero on all ranks, and those that are left behind keep the
// values that were last sent.
Box Wavefield::needed_at(int level) const {
  const std::vector<Box>& active = propagator_.active;
  Box box = active[level];
  for (const int other : {max(level - 1, 0), min(level + 1, propagator_.clock.steps)}) {
    box = hull(box, active[other].empty() ? all_nodes(propagator_.domain.grid) : active[other]);
  }
  return dilated(box, propagator_.domain.halo[x_axis]);
}

// On a host, MPI moves data only while it is being called.
void Wavefield::update_interior(Box box) {
  const int planes = divide_up(box.size(x_axis), 2);
  const auto has_arrived = [&] {
    const auto copying = timetable_.time(copying_halos);
    return halos_.advance();
  };
  while (!on_gpu && !rim_.empty() && !has_arrived() && !box.empty()) {
    Box slab = box;
    box.low[x_axis] = slab.high[x_axis] = min(box.low[x_axis] + planes, box.high[x_axis]);
    update(slab);
  }
  update(box);
}

void Wavefield::update(const Box& box) const {
  if (!box.empty()) sweep(propagator_.exec, step_, box);
}

void Wavefield::finish() {
  unchecked_steps_ = 0;
  look_for_blow_up(propagator_.exec, pressure() - step_.layout.origin, step_.layout.size,
                   blown_up_.data());
  if (download(propagator_.exec, blown_up_)[0] != 0) {
    throw RunError("solver", "the wavefield blew up by step " + std::to_string(level_),
                   "set a shorter solver.dt, or smooth the sharpest contrasts of the model");
  }
}

Wavefield::Checkpoint Wavefield::save() const {
  Checkpoint checkpoint{
      level_, allocate<float>("rtm::wavefield::checkpoint", static_cast<Index>(state_.size()))};
  copy(propagator_.exec, checkpoint.state, state_);
  return checkpoint;
}

void Wavefield::restore(const Checkpoint& checkpoint) {
  copy(propagator_.exec, state_, checkpoint.state);
  level_ = checkpoint.level;
}

float* Wavefield::field(int number, int level) const {
  if (number >= wave_fields(step_.physics)) return nullptr;
  return state_.data() + (2 * number + level % 2) * step_.layout.size + step_.layout.origin;
}

}  // namespace lilliput::rtm
