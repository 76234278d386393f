#include "physics/rtm/replays.hpp"

namespace lilliput::rtm {
namespace {

/// One shot alone is launched about as fast as a GPU runs it, and so is TTI in 3-D. Ranks meet on
/// the host at every step, which a graph cannot hold.
bool gains_by_replays(const Propagator& propagator) {
  const Step& step = propagator.step;
  return sweeps_in_blocks() && works_alone() && !(step.physics == Physics::tti && step.has_y) &&
         propagator.domain.crew.count() == 1;
}

/// Writes the cues of the next `count` steps, and moves the level past them.
void give_cues(const Exec& exec, const Box* active, int count, int sense, Cue* cues, int* level) {
  for_each(
      exec, "rtm::replays::cue", 1, KOKKOS_LAMBDA(Index) {
        const int first = *level;
        for (int n = 0; n < count; ++n)
          cues[n] = {first + n * sense, active[first + (n + 1) * sense]};
        *level = first + count * sense;
      });
}

}  // namespace

Replays::Replays(const Propagator& propagator) : propagator_(propagator) {
  if (!gains_by_replays(propagator)) return;
  active_ = upload(propagator.exec, "rtm::replays::active", propagator.active);
  cues_ = allocate<Cue>("rtm::replays::cues", most_steps);
  level_ = allocate<int>("rtm::replays::level", 1);
}

bool Replays::suit(const Emitter& emitter) const {
  return active_.size() > 0 && !emitter.needs_preparing();
}

void Replays::take(const std::vector<Move>& moves) {
  const Move& first = moves.front();
  const Move& last = moves.back();
  const bool emits = first.emitter.emits_at(min(first.from, last.from));
  const std::array key{first.emitter.number(), last.to - first.from, first.from % 2, emits ? 1 : 0};
  auto graph = graphs_.find(key);
  if (graph == graphs_.end()) graph = graphs_.emplace(key, record(moves, emits)).first;
  if (queued_level_ != first.from) fill(propagator_.exec, level_, first.from);
  graph->second.replay();
  queued_level_ = last.to;
}

Graph Replays::record(std::vector<Move> moves, bool emits) const {
  const int count = static_cast<int>(moves.size());
  const Box all = propagator_.step.layout.all();
  for (int n = 0; n < count; ++n) {
    moves[n].active = all;
    moves[n].step.cue = cues_.data() + n;
  }
  return {propagator_.exec, [this, moves, count, all, emits] {
            give_cues(propagator_.exec, active_.data(), count, moves[0].to - moves[0].from,
                      cues_.data(), level_.data());
            for (const Move& move : moves) {
              move.update(all);
              if (emits) move.emit(all, true);
              move.mirror(all);
            }
          }};
}

}  // namespace lilliput::rtm
