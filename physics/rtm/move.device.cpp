#include "physics/rtm/move.hpp"

namespace lilliput::rtm {
namespace {

/// Under a cue, only the columns within `depth` cells of its active ones.
void reflect(const Exec& exec, const Step& step, const Box& box, int depth) {
  const Layout layout = step.layout;
  const Cue* const cue = step.cue;
  const int rows = box.size(y_axis);
  float* const p = step.p_next;
  float* const q = step.q_next;
  for_each(
      exec, "rtm::move::mirror", box.cells(), KOKKOS_LAMBDA(Index i) {
        const int x = box.low[x_axis] + static_cast<int>(i) / rows;
        const int y = box.low[y_axis] + static_cast<int>(i) % rows;
        if (cue != nullptr && !holds(dilated(cue->active, depth), x, y, 0)) return;
        for (int field = 0; field < (q != nullptr ? 2 : 1); ++field) {
          float* const row = (field == 0 ? p : q) + layout.offset(x, y, 0);
          row[0] = 0;
          for (int k = 1; k <= depth; ++k) row[-k] = -row[k];
        }
      });
}

}  // namespace

void Move::update(const Box& box) const {
  const Box own = intersection(cells(), box);
  if (!own.empty()) sweep(propagator.exec, step, own);
}

void Move::emit(const Box& box, bool inside) const {
  emitter.emit(propagator.exec, step, from, box, inside);
}

void Move::mirror(const Box& within) const {
  const Domain& domain = propagator.domain;
  if (!domain.free_surface || domain.part.low[z_axis] > 0) return;
  const int depth = domain.halo[x_axis];
  const Box surface{{0, 0, 0}, {domain.grid.shape[x_axis], domain.grid.shape[y_axis], 1}};
  const Box beside = domain.local(intersection(dilated(active, depth), surface));
  reflect(propagator.exec, step, intersection(within, beside), depth);
}

}  // namespace lilliput::rtm
