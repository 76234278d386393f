#include "physics/rtm/wavefield.hpp"

#include <string>
#include <utility>

#include "core/error.hpp"
#include "physics/rtm/absorber.hpp"
#include "physics/rtm/shares.hpp"
#include "physics/rtm/sizes.hpp"
#include "physics/rtm/time_tiles.hpp"

namespace lilliput::rtm {
namespace {

constexpr int steps_between_checks = 256;
constexpr int steps_between_reports = 8;
constexpr int longest_leg = 12;

/// Fills the halo above a free surface with the odd image of the cells below, beside the active box
/// and `within` a box of the layout.
void reflect(const Exec& exec, const Domain& domain, const Box& active, const Box& within,
             const Step& step) {
  if (!domain.free_surface) return;
  const int depth = domain.halo[x_axis];
  const Box whole{{0, 0, 0}, {domain.grid.shape[x_axis], domain.grid.shape[y_axis], 1}};
  const Box box = intersection(within, domain.local(intersection(dilated(active, depth), whole)));
  if (box.empty() || domain.part.low[z_axis] > 0) return;
  const Layout layout = domain.layout;
  const int rows = box.size(y_axis);
  float* const p = step.p_next;
  float* const q = step.q_next;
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

/// Moves in those sides of a box that lie inside `all`.
Box inset(Box box, const Box& all, int cells) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.low[axis] > all.low[axis]) box.low[axis] = min(box.low[axis] + cells, box.high[axis]);
    if (box.high[axis] < all.high[axis])
      box.high[axis] = max(box.high[axis] - cells, box.low[axis]);
  }
  return box;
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
      has_rim_(interior_.cells() < step_.layout.all().cells()) {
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

int Wavefield::steps_together(const Box& active) const {
  const int best = TimeTiles::best_steps(step_, propagator_.domain.own(active));
  return has_rim_ ? min(best, 2) : best;
}

int Wavefield::take_steps(int most, int sense, const Emitter& emitter) {
  const Domain& domain = propagator_.domain;
  const int count = even_piece(most, steps_together(propagator_.active[level_ + sense]));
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
    moves.push_back({step, emitter, level_, level_ + sense, domain.own(active)});
    work_.add(moves.back().cells.cells());
  }
  if (moves.size() == 1) take_one(moves[0]);
  if (moves.size() > 1 && has_rim_) take_two(moves);
  if (moves.size() > 1 && !has_rim_)
    update_in_tiles(moves, moves[0].cells, std::vector(moves.size(), interior_));
  return count;
}

// The rim goes first, so that it travels to the other ranks while the interior is updated.
// On a host, MPI moves data only while it is being called.
void Wavefield::take_one(const Move& move) {
  if (has_rim_) {
    update_rim(move, interior_);
    send_rim(move);
  }
  Box box = intersection(move.cells, interior_);
  const int planes = divide_up(box.size(x_axis), 2);
  while (!on_gpu && has_rim_ && !has_arrived() && !box.empty()) {
    Box slab = box;
    box.low[x_axis] = slab.high[x_axis] = min(box.low[x_axis] + planes, box.high[x_axis]);
    update(move, slab);
  }
  update(move, box);
  emit(move, interior_, true);
  if (has_rim_) await_halos(move);
  mirror(move, dilated(step_.layout.all(), propagator_.domain.halo[x_axis]));
}

// The first step's rim is so deep that the interior can take both steps without a halo. Each half
// of the interior then hides one exchange.
void Wavefield::take_two(const std::vector<Move>& moves) {
  const Box all = step_.layout.all();
  const std::array inner{whole_vectors(inset(interior_, all, step_.radius)), interior_};
  const Box work = intersection(moves[0].cells, interior_);
  const int axis = step_.has_y ? y_axis : x_axis;
  constexpr int pieces = 4;
  const int length = divide_up(max(work.size(axis), 1), pieces);
  for (int n = 0; n < 2; ++n) {
    update_rim(moves[n], inner[n]);
    for (const Box& side : peel(all, inner[n])) mirror(moves[n], side);
    send_rim(moves[n]);
    for (int i = n * pieces / 2; i < (n + 1) * pieces / 2; ++i) {
      const auto piece = [&](const Box& box, int lag) {
        return piece_of(box, axis, work.low[axis] - lag, length, i, pieces);
      };
      has_arrived();
      update_in_tiles(moves, piece(work, 0), {piece(inner[0], 0), piece(inner[1], step_.radius)});
    }
    await_halos(moves[n]);
  }
}

void Wavefield::update_in_tiles(const std::vector<Move>& moves, const Box& work,
                                const std::vector<Box>& limits) const {
  const TimeTiles tiles(step_, work.empty() ? step_.layout.all() : work,
                        static_cast<int>(moves.size()), parallel_units());
  tiles.for_each([&](int n, const Box& tile) {
    const Box box = intersection(tile, limits[n]);
    if (box.empty()) return;
    update(moves[n], box);
    emit(moves[n], box, true);
    mirror(moves[n], box);
  });
}

void Wavefield::update_rim(const Move& move, const Box& inner) const {
  for (const Box& side : peel(step_.layout.all(), inner)) update(move, side);
  emit(move, inner, false);
}

void Wavefield::update(const Move& move, const Box& box) const {
  const Box cells = intersection(move.cells, box);
  if (!cells.empty()) sweep(propagator_.exec, move.step, cells);
}

void Wavefield::emit(const Move& move, const Box& box, bool inside) const {
  move.emitter.emit(propagator_.exec, move.from, move.step.p_next, move.step.q_next, box, inside);
}

void Wavefield::mirror(const Move& move, const Box& within) const {
  reflect(propagator_.exec, propagator_.domain, propagator_.active[move.to], within, move.step);
}

void Wavefield::send_rim(const Move& move) {
  const auto copying = timetable_.time(copying_halos);
  halos_.start(propagator_.exec, {move.step.p_next, move.step.q_next}, needed_at(move.to));
}

bool Wavefield::has_arrived() {
  const auto copying = timetable_.time(copying_halos);
  return halos_.advance();
}

void Wavefield::await_halos(const Move& move) {
  {
    const auto waiting = timetable_.time(waiting_for_halos);
    halos_.wait();
  }
  const auto copying = timetable_.time(copying_halos);
  halos_.finish(propagator_.exec, {move.step.p_next, move.step.q_next});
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
