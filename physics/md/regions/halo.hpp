// The rows of an array that one rank moves and others read or push.
#pragma once

#include <cstdint>
#include <vector>

#include "core/group.hpp"
#include "physics/md/device/sums.hpp"

namespace lilliput::md {

/// Which atom each row of an array belongs to, and which rank moves each atom.
struct RowOwners {
  int rows;
  const int* atoms;  ///< by row; null if the array is by atom
  const int* ranks;  ///< by atom; negative for the one that fills empty slots

  int operator()(int row) const { return ranks[atoms != nullptr ? atoms[row] : row]; }
};

/// All calls are collective.
class Halo {
 public:
  explicit Halo(const Group& ranks) : ranks_(ranks), peers_(ranks.count()) {}

  /// `reached` marks the blocks of rows that this rank's tasks reach.
  void lay_out(const RowOwners& owners, const std::vector<std::uint8_t>& reached);
  /// With all rows reached by all ranks.
  void lay_out(const RowOwners& owners);

  /// Copies each row from its owner to those that reach it.
  template <class T>
  void share(Row<T>* rows);

  /// Adds each row to its owner's, and clears it.
  void collect(ForceSum* rows);

 private:
  /// Rows in the order in which they travel.
  struct Parcel {
    std::vector<int> rows;
    std::vector<ForceSum> room;  ///< no row is wider

    template <class T>
    Row<T>* values() {
      if (room.size() < rows.size()) room.resize(rows.size() + rows.size() / 8);
      return reinterpret_cast<Row<T>*>(room.data());
    }
  };
  struct Peer {
    Parcel own, foreign;
  };

  template <class T, class Pack, class Unpack>
  void exchange(Parcel Peer::*from, Parcel Peer::*to, const Pack& pack, const Unpack& unpack);

  Group ranks_;
  std::vector<Peer> peers_;
};

}  // namespace lilliput::md
