#include "physics/rtm/wavefield.hpp"

#include <string>
#include <vector>

#include "core/error.hpp"
#include "physics/rtm/absorber.hpp"
#include "physics/rtm/shares.hpp"
#include "physics/rtm/sizes.hpp"

namespace lilliput::rtm {
namespace {

constexpr int steps_between_checks = 256;
constexpr int steps_between_reports = 8;
constexpr int longest_leg = Replays::most_steps;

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

Wavefield::Wavefield(const Propagator& propagator, WorkDone& work, Timetable& timetable)
    : propagator_(propagator),
      work_(work),
      state_(allocate<float>("rtm::wavefield",
                             state_floats(propagator.domain, propagator.step.physics))),
      blown_up_(zeros<int>(propagator.exec, "rtm::wavefield::blown_up", 1)),
      step_(propagator.step),
      passes_(propagator, timetable),
      replays_(propagator) {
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

// Ranks may group their steps differently, so they report after legs, which are the same for all.
void Wavefield::run_to(int level, const Emitter& emitter) {
  const int sense = level > level_ ? 1 : -1;
  while (level_ != level) {
    const int leg = even_piece(abs(level - level_), longest_leg);
    for (int left = leg; left > 0;) left -= take_steps(left, sense, emitter);
    const int reports = unchecked_steps_ / steps_between_reports;
    unchecked_steps_ += leg;
    if (unchecked_steps_ / steps_between_reports > reports) work_.show();
    if (unchecked_steps_ >= steps_between_checks) finish();
  }
}

int Wavefield::take_steps(int most, int sense, const Emitter& emitter) {
  const bool may_replay = replays_.suit(emitter);
  const int count =
      may_replay ? most : even_piece(most, steps_together(propagator_.active[level_ + sense]));
  emitter.prepare(propagator_.exec, level_, level_ + count * sense);

  std::vector<Move> moves;
  for (int n = 0; n < count; ++n, level_ += sense) {
    const Box& active = propagator_.active[level_ + sense];
    if (active.empty()) continue;
    Step step = step_;
    step.p = field(0, level_);
    step.q = field(1, level_);
    step.p_next = field(0, level_ + sense);
    step.q_next = field(1, level_ + sense);
    moves.push_back({propagator_, emitter, step, level_, level_ + sense, active});
    work_.add(moves.back().cells().cells());
  }
  if (!may_replay) {
    passes_.take(moves);
  } else if (static_cast<int>(moves.size()) == count) {
    replays_.take(moves);
  } else {
    for (const Move& move : moves) passes_.take({move});
  }
  return count;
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
