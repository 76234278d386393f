#include "core/halo_exchange.hpp"

#include <utility>

#include "core/ranks.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput {
namespace {

enum class Way { pack, unpack };

/// Moves a box of a field to or from a dense buffer. A host takes a cache line at a time, and asks
/// for that of the next plane, which is too far off for the hardware to foresee.
void move_box(const Exec& exec, Way way, const CellBox& box, const HaloExchange::Shape& shape,
              float* field, float* buffer) {
  constexpr int line = on_gpu ? 1 : cache_line_bytes / sizeof(float);
  if (box.empty()) return;
  CellBox lines = box;
  lines.low[2] = 0;
  lines.high[2] = divide_up(box.size(2), line);
  for_each_cell(
      exec, "core::halo_exchange::move_box", lines, KOKKOS_LAMBDA(int x, int y, int number) {
        const int z = box.low[2] + number * line;
        float* const cells = field + x * shape.plane + y * shape.row + z;
        float* const slots = buffer + box.index(x, y, z);
        float* const to = way == Way::pack ? slots : cells;
        const float* const from = way == Way::pack ? cells : slots;
        if (!on_gpu) {
          prefetch(cells + shape.plane);
          prefetch(slots + box.size(1) * box.size(2));
        }
        if (z + line <= box.high[2]) {
          LILLIPUT_INDEPENDENT
          for (int k = 0; k < line; ++k) to[k] = from[k];
        } else {
          for (int k = 0; k < box.high[2] - z; ++k) to[k] = from[k];
        }
      });
}

/// The part's cells next to a face, edge or corner: inside the part, or their mirror image outside.
CellBox border(const CellBox& part, const std::array<int, 3>& direction, int depth, bool outside) {
  CellBox box = part;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    const int face = direction[axis] < 0 ? part.low[axis] : part.high[axis];
    box.low[axis] = (direction[axis] < 0) == outside ? face - depth : face;
    box.high[axis] = box.low[axis] + depth;
  }
  return box;
}

}  // namespace

HaloExchange::HaloExchange(const Group& group, const Decomposition& decomposition,
                           const Shape& shape)
    : shape_(shape),
      in_grid_(decomposition.part(group.index())),
      messages_(group),
      is_staged_(on_gpu && group.count() > 1 && !ranks::reach_gpu_memory()) {
  interior_ = part_ = {{0, 0, 0}, {in_grid_.size(0), in_grid_.size(1), in_grid_.size(2)}};
  Index floats = 0;
  for (int code = 0; code < 27; ++code) {
    const std::array direction = {code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
    const int axes = abs(direction[0]) + abs(direction[1]) + abs(direction[2]);
    const std::optional<int> rank = decomposition.neighbour(group.index(), direction);
    if (axes == 0 || (axes > 1 && !shape.diagonals) || !rank) continue;
    const CellBox sent = border(part_, direction, shape.depth, false);
    whole_links_.push_back({*rank, sent, border(part_, direction, shape.depth, true), 0, 0,
                            !on_gpu && axes == 1 && direction[0] != 0});
    floats += shape.fields * sent.cells();
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] < 0) interior_.low[axis] = sent.high[axis];
      if (direction[axis] > 0) interior_.high[axis] = max(sent.low[axis], interior_.low[axis]);
    }
  }
  if (whole_links_.empty()) return;
  stream_.emplace(Stream::Priority::urgent);
  outgoing_ = allocate<float>("halo::outgoing", floats);
  incoming_ = allocate<float>("halo::incoming", floats);
  outgoing_staged_ = allocate<float, PinnedSpace>("halo::outgoing::host", is_staged_ ? floats : 0);
  incoming_staged_ = allocate<float, PinnedSpace>("halo::incoming::host", is_staged_ ? floats : 0);
}

std::vector<CellBox> HaloExchange::rim() const { return peel(part_, interior_); }

/// Floats from a box's first cell to its last.
Index HaloExchange::span_of(const CellBox& box) const {
  return (box.size(0) - 1) * shape_.plane + (box.size(1) - 1) * shape_.row + box.size(2);
}

void HaloExchange::narrow_to(const std::optional<CellBox>& window) {
  links_ = whole_links_;
  floats_sent_ = floats_received_ = 0;
  for (Link& link : links_) {
    for (int axis = 0; axis < 3 && window; ++axis) {
      for (CellBox* box : {&link.sent, &link.received}) {
        box->low[axis] = max(box->low[axis], window->low[axis] - in_grid_.low[axis]);
        box->high[axis] = min(box->high[axis], window->high[axis] - in_grid_.low[axis]);
      }
    }
    const Index cells = link.sent.cells();
    link.is_in_place &=
        cells > 0 && cells == link.received.cells() && span_of(link.sent) < 2 * cells;
    if (link.is_in_place) continue;
    link.sent_at = std::exchange(floats_sent_, floats_sent_ + shape_.fields * link.sent.cells());
    link.received_at =
        std::exchange(floats_received_, floats_received_ + shape_.fields * link.received.cells());
  }
}

void HaloExchange::start(const Exec& exec, const Fields& fields,
                         const std::optional<CellBox>& window) {
  if (!stream_) return;
  const Exec& side = stream_->exec();
  fields_ = fields;
  narrow_to(window);
  rim_done_.record(exec);
  rim_done_.hold(side);
  for (const Link& link : links_) {
    for (int field = 0; field < shape_.fields && !link.is_in_place; ++field) {
      move_box(side, Way::pack, link.sent, shape_, fields[field],
               outgoing_.data() + link.sent_at + field * link.sent.cells());
    }
  }
  if (is_staged_) {
    copy_bytes(side, outgoing_staged_.data(), outgoing_.data(), floats_sent_ * sizeof(float));
  }
  packed_.record(side);
  is_posted_ = false;
  if (!on_gpu) post();  // a GPU's driver first queues the interior
}

void HaloExchange::post() {
  if (std::exchange(is_posted_, true)) return;
  packed_.wait();
  const float* const outgoing = is_staged_ ? outgoing_staged_.data() : outgoing_.data();
  float* const incoming = is_staged_ ? incoming_staged_.data() : incoming_.data();
  const auto bytes = [&](const CellBox& box) {
    return shape_.fields * box.cells() * sizeof(float);
  };
  for (const Link& link : links_) {
    if (link.is_in_place) {
      post_in_place(link);
      continue;
    }
    if (!link.received.empty())
      messages_.receive(incoming + link.received_at, bytes(link.received), link.rank);
    if (!link.sent.empty()) messages_.send(outgoing + link.sent_at, bytes(link.sent), link.rank);
  }
}

// The padding that comes along is stale, but `finish` then unpacks the edges and corners over it.
void HaloExchange::post_in_place(const Link& link) {
  const std::size_t bytes = span_of(link.sent) * sizeof(float);
  const auto first_of = [&](const CellBox& box) {
    return box.low[0] * shape_.plane + box.low[1] * shape_.row + box.low[2];
  };
  for (int field = 0; field < shape_.fields; ++field) {
    messages_.receive(fields_[field] + first_of(link.received), bytes, link.rank);
    messages_.send(fields_[field] + first_of(link.sent), bytes, link.rank);
  }
}

void HaloExchange::wait() {
  post();
  messages_.wait();
}

void HaloExchange::finish(const Exec& exec, const Fields& fields) {
  if (!stream_) return;
  const Exec& side = stream_->exec();
  wait();
  if (is_staged_) {
    copy_bytes(side, incoming_.data(), incoming_staged_.data(), floats_received_ * sizeof(float));
  }
  for (const Link& link : links_) {
    for (int field = 0; field < shape_.fields && !link.is_in_place; ++field) {
      move_box(side, Way::unpack, link.received, shape_, fields[field],
               incoming_.data() + link.received_at + field * link.received.cells());
    }
  }
  unpacked_.record(side);
  unpacked_.hold(exec);
}

}  // namespace lilliput
