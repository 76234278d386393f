#pragma once

#include <optional>
#include <vector>

#include "core/array.hpp"
#include "core/decomposition.hpp"
#include "core/group.hpp"

namespace lilliput {

/// Fills the halos of this rank's part of some fields from its neighbours' cells.
///
/// A step updates the `rim()`, calls `start`, updates the `interior()`, and calls `finish`. On a
/// GPU the cells travel on a stream of their own, straight from device to device if MPI can do
/// that, and else through pinned host memory. On a host, faces across x are not packed: they travel
/// in place with the padding between their rows, so neighbours must pad alike.
class HaloExchange {
 public:
  struct Shape {
    int depth;       ///< of the halo, in cells; no part may be thinner
    bool diagonals;  ///< whether edges and corners are needed too
    int fields;
    Index plane, row;  ///< floats from one x, and one y, to the next; z is contiguous
  };

  /// Each points at the part's first cell.
  using Fields = std::vector<float*>;

  HaloExchange(const Group& group, const Decomposition& decomposition, const Shape& shape);

  /// The cells that no neighbour needs, counted from the part's first, and boxes that cover the
  /// rest.
  const CellBox& interior() const { return interior_; }
  std::vector<CellBox> rim() const;

  /// Sends the rim as the work now on `exec` leaves it, or only its cells in `window`: a box of the
  /// whole grid, and the same on all ranks.
  void start(const Exec& exec, const Fields& fields, const std::optional<CellBox>& window = {});
  /// On a host, call this between pieces of the interior until it says that all has arrived.
  bool advance() { return messages_.advance(); }
  /// The part of `finish` that waits for other ranks, for those who time it.
  void wait();
  /// Later work on `exec` finds the halos filled.
  void finish(const Exec& exec, const Fields& fields);

 private:
  struct Link {
    int rank;
    CellBox sent, received;
    Index sent_at, received_at;  ///< in the buffers
    bool is_in_place;
  };

  void narrow_to(const std::optional<CellBox>& window);
  void post();
  void post_in_place(const Link& link);
  [[nodiscard]] Index span_of(const CellBox& box) const;

  Shape shape_;
  CellBox in_grid_, part_{}, interior_{};
  std::vector<Link> whole_links_;
  std::vector<Link> links_;  ///< within the window
  Fields fields_;
  Index floats_sent_ = 0, floats_received_ = 0;
  bool is_posted_ = true;
  Messages messages_;
  bool is_staged_;
  Array<float> outgoing_, incoming_;
  PinnedArray<float> outgoing_staged_, incoming_staged_;
  std::optional<Stream> stream_;  ///< only if there are neighbours
  Event rim_done_, packed_, unpacked_;
};

}  // namespace lilliput
