#include "physics/rtm/wavefield.hpp"

#include <string>

#include "core/error.hpp"
#include "physics/rtm/absorber.hpp"
#include "physics/rtm/sizes.hpp"

namespace lilliput::rtm {
namespace {

constexpr int steps_between_checks = 256;
constexpr int steps_between_reports = 8;

/// Fills the halo above a free surface with the image of the cells below: odd for a pressure, even
/// for a slope, which only its flux along z reads. `other` may be null.
void mirror(const Exec& exec, const Step& step, const Box& box, float* one, float* other,
            float sign) {
  if (box.low[z_axis] >= row_rule().granule + step.radius) return;
  const Layout layout = step.layout;
  const int radius = step.radius;
  const int rows = box.size(y_axis);
  for_each(
      exec, "rtm::wavefield::mirror", Index{box.size(x_axis)} * rows, KOKKOS_LAMBDA(Index i) {
        const Index at = layout.offset(box.low[x_axis] + static_cast<int>(i) / rows,
                                       box.low[y_axis] + static_cast<int>(i) % rows, 0);
        for (int field = 0; field < (other != nullptr ? 2 : 1); ++field) {
          float* const row = (field == 0 ? one : other) + at;
          if (sign < 0) row[0] = 0;
          for (int k = 1; k <= radius; ++k) row[-k] = sign * row[k];
        }
      });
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

Wavefield::Wavefield(const Propagator& propagator, WorkDone& work)
    : propagator_(propagator),
      work_(work),
      state_(allocate<float>("rtm::wavefield",
                             state_floats(propagator.domain, propagator.step.physics))),
      blown_up_(zeros<int>(propagator.exec, "rtm::wavefield::blown_up", 1)),
      step_(propagator.step) {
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

void Wavefield::step_to(int level, const Emitter& emitter) {
  const Exec& exec = propagator_.exec;
  const Box& box = propagator_.active[level];
  const bool surface = propagator_.domain.free_surface;
  const int now = std::exchange(level_, level);
  if (box.empty()) return;

  step_.p = field(0, now);
  step_.q = field(1, now);
  step_.p_next = field(0, level);
  step_.q_next = field(1, level);
  if (step_.physics == Physics::tti) {
    const Box wider = intersection(dilated(box, step_.radius), step_.layout.all());
    sweep(exec, Sweep::slopes, step_, wider);
    if (surface) mirror(exec, step_, wider, step_.p_slope, step_.q_slope, 1);
    sweep(exec, Sweep::tilted, step_, box);
  } else {
    sweep(exec, step_.physics == Physics::vti ? Sweep::vertical : Sweep::isotropic, step_, box);
  }
  emitter.emit(exec, now, step_.p_next, step_.q_next);
  if (surface) mirror(exec, step_, box, step_.p_next, step_.q_next, -1);
  work_.add(box.cells());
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
