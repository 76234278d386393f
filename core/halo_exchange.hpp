#pragma once

#include <vector>

#include "core/array.hpp"
#include "core/decomposition.hpp"
#include "core/group.hpp"

namespace lilliput {

/// Fills the halos of this rank's part of some fields from its neighbours' cells.
///
/// A step updates the `rim()`, calls `start`, updates the `interior()`, and calls `finish`. On a
/// GPU the cells travel on a stream of their own, straight from device to device if MPI can do
/// that, and else through pinned host memory.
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

  /// Sends the rim as the work now on `exec` leaves it.
  void start(const Exec& exec, const Fields& fields);
  /// On a host, call this between pieces of the interior.
  void advance() { messages_.advance(); }
  /// Later work on `exec` finds the halos filled.
  void finish(const Exec& exec, const Fields& fields);

  /// That `finish` has spent waiting for other ranks.
  double seconds_waited() const { return seconds_waited_; }

 private:
  struct Link {
    int rank;
    CellBox sent, received;
    Index offset;  ///< in the buffers
  };

  void post();

  Shape shape_;
  CellBox part_{}, interior_{};
  std::vector<Link> links_;
  Messages messages_;
  bool is_staged_;
  Array<float> outgoing_, incoming_;
  PinnedArray<float> outgoing_staged_, incoming_staged_;
  Stream stream_{Stream::Priority::urgent};
  Event rim_done_, packed_, unpacked_;
  double seconds_waited_ = 0;
};

}  // namespace lilliput
