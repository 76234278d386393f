#include "physics/rtm/passes.hpp"

#include <algorithm>
#include <functional>
#include <thread>

#include "physics/rtm/shares.hpp"
#include "physics/rtm/sizes.hpp"
#include "physics/rtm/time_tiles.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {
namespace {

/// The cells that no other rank needs, in whole vectors along z.
Box whole_vectors(Box interior) {
  interior.low[z_axis] = round_up(interior.low[z_axis], row_rule().granule);
  interior.high[z_axis] =
      max(round_down(interior.high[z_axis], row_rule().granule), interior.low[z_axis]);
  return interior;
}

/// Moves in those sides of a box that lie inside `all`.
Box inset(Box box, const Box& all, int cells) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.low[axis] > all.low[axis]) box.low[axis] = min(box.low[axis] + cells, box.high[axis]);
    if (box.high[axis] < all.high[axis])
      box.high[axis] = max(box.high[axis] - cells, box.low[axis]);
  }
  return box;
}

void update_rim(const Move& move, const Box& inner) {
  for (const Box& side : peel(move.step.layout.all(), inner)) move.update(side);
  move.emit(inner, false);
}

}  // namespace

HaloExchange::Shape halo_shape(const Domain& domain, int fields) {
  return {domain.halo[x_axis], true, fields, domain.layout.plane, domain.layout.row};
}

Passes::Passes(const Propagator& propagator, Timetable& timetable)
    : propagator_(propagator),
      timetable_(timetable),
      halos_(propagator.domain.crew, propagator.domain.cuts,
             halo_shape(propagator.domain, wave_fields(propagator.step.physics))),
      all_(propagator.domain.layout.all()),
      interior_(whole_vectors(halos_.interior())),
      has_rim_(interior_.cells() < all_.cells()) {}

int Passes::most_steps(const Box& active) const {
  int steps = TimeTiles::best_steps(propagator_.step, propagator_.domain.own(active));
  while (steps > 2 && within(2 * (steps - 1)).empty()) --steps;  // opposite bands would meet
  return steps;
}

void Passes::take(const std::vector<Move>& moves) {
  if (moves.size() == 1) take_one(moves[0]);
  if (moves.size() > 1 && has_rim_) take_several(moves);
  if (moves.size() > 1 && !has_rim_) update_in_tiles(moves, std::vector(moves.size(), all_));
}

// The rim goes first, so that it travels to the other ranks while the interior is updated.
void Passes::take_one(const Move& move) {
  if (has_rim_) {
    update_rim(move, interior_);
    send_rim(move);
  }
  Box rest = intersection(move.cells(), interior_);
  const int first = rest.low[x_axis];
  const int planes = divide_up(rest.size(x_axis), 2);
  for (int half = 0; half < 2 && !on_gpu && has_rim_ && !has_arrived(); ++half) {
    const Box slab = piece_of(rest, x_axis, first, planes, half, 2);
    move.update(slab);
    rest.low[x_axis] = slab.high[x_axis];
  }
  move.update(rest);
  move.emit(interior_, true);
  if (has_rim_) await_halos(move);
  move.mirror(dilated(all_, propagator_.domain.halo[x_axis]));
}

// Step n cannot update the cells outside `within(n)` before the halo of step n - 1 has come. Just
// inside them, a band takes its steps first, and narrows from both sides until it ends. That frees
// the core from the rim, and a share of the core then hides each exchange.
void Passes::take_several(const std::vector<Move>& moves) {
  const int count = static_cast<int>(moves.size());
  const auto core = [&](int n) { return within(2 * (count - 1) - n); };
  const auto update = [&](const auto& limit) {
    std::vector<Box> limits(count);
    for (int n = 0; n < count; ++n) limits[n] = limit(n);
    update_in_tiles(moves, limits);
  };
  for (int side = 0; side < 6; ++side)
    update([&](int n) { return sides_around(within(n), core(n))[side]; });

  const Step& step = propagator_.step;
  const Box work = intersection(moves[0].cells(), core(0));
  const int axis = step.has_y ? y_axis : x_axis;
  const int length = divide_up(max(work.size(axis), 1), count);
  for (int share = 0; share < count; ++share) {
    if (share > 0) update_rim(moves[share], within(share));
    for (const Box& side : peel(all_, within(share))) moves[share].mirror(side);
    send_rim(moves[share]);
    update([&](int n) {
      return piece_of(core(n), axis, work.low[axis] - n * step.radius, length, share, count);
    });
    await_halos(moves[share]);
  }
}

Box Passes::within(int steps) const {
  if (steps <= 1) return steps == 0 ? all_ : interior_;
  return whole_vectors(inset(within(steps - 1), all_, propagator_.step.radius));
}

void Passes::update_in_tiles(const std::vector<Move>& moves, const std::vector<Box>& limits) {
  if (std::all_of(limits.begin(), limits.end(), std::mem_fn(&Box::empty))) return;
  const Box work = intersection(moves[0].cells(), limits[0]);
  const TimeTiles tiles(propagator_.step, work.empty() ? all_ : work,
                        static_cast<int>(moves.size()), parallel_units());
  const std::thread::id with_mpi = std::this_thread::get_id();
  tiles.for_each([&](int n, const Box& tile) {
    const Box box = intersection(tile, limits[n]);
    if (box.empty()) return;
    moves[n].update(box);
    moves[n].emit(box, true);
    moves[n].mirror(box);
    if (has_rim_ && n == 0 && std::this_thread::get_id() == with_mpi) has_arrived();
  });
}

void Passes::send_rim(const Move& move) {
  const auto copying = timetable_.time(copying_halos);
  halos_.start(propagator_.exec, {move.step.p_next, move.step.q_next}, needed_at(move.to));
}

// On a host, MPI moves data only while it is being called.
bool Passes::has_arrived() {
  const auto copying = timetable_.time(copying_halos);
  return halos_.advance();
}

void Passes::await_halos(const Move& move) {
  {
    const auto waiting = timetable_.time(waiting_for_halos);
    halos_.wait();
  }
  const auto copying = timetable_.time(copying_halos);
  halos_.finish(propagator_.exec, {move.step.p_next, move.step.q_next});
}

// Cells that no step has reached are zero on all ranks, and those that are left behind keep the
// values that were last sent.
Box Passes::needed_at(int level) const {
  const std::vector<Box>& active = propagator_.active;
  Box box = active[level];
  for (const int other : {max(level - 1, 0), min(level + 1, propagator_.clock.steps)}) {
    box = hull(box, active[other].empty() ? all_nodes(propagator_.domain.grid) : active[other]);
  }
  return dilated(box, propagator_.domain.halo[x_axis]);
}

}  // namespace lilliput::rtm
