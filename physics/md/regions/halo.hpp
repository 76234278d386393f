// Rows of arrays that travel between ranks, in a pattern that lasts for many steps.
#pragma once

#include <cstdint>
#include <vector>

#include "core/group.hpp"
#include "core/launch.hpp"
#include "physics/md/device/sums.hpp"

namespace lilliput::md {

/// Each row has one sender and any number of readers. All calls are collective.
class Halo {
 public:
  explicit Halo(const Group& ranks) : ranks_(ranks), peers_(ranks.count()) {}

  /// Starts a new pattern. All ranks then say what they read, or all say what they send.
  void clear();
  /// Each does nothing if the other rank is this one, or negative.
  void read(int row, int sender) { note(&Peer::read, row, sender); }
  void send(int row, int reader) { note(&Peer::sent, row, reader); }
  /// Tells the other side.
  void tell_senders() { tell(&Peer::read, &Peer::sent); }
  void tell_readers() { tell(&Peer::sent, &Peer::read); }

  const std::vector<int>& rows_from(int sender) const { return peers_[sender].read.rows; }

  /// Copies each row from its sender to its readers.
  template <class T>
  void share(T* rows) {
    exchange<T>(
        &Peer::sent, &Peer::read, [=](int row, T& value) { value = rows[row]; },
        [=](int row, const T& value) { rows[row] = value; });
  }

  /// Adds each reader's row to the sender's, and clears it.
  void collect(ForceSum* rows);

 private:
  /// Rows in the order in which they travel.
  struct Parcel {
    std::vector<int> rows;
    std::vector<ForceSum> room;

    template <class T>
    T* values() {
      const std::size_t size = divide_up(rows.size() * sizeof(T), sizeof(ForceSum));
      if (room.size() < size) room.resize(size + size / 4);
      return reinterpret_cast<T*>(room.data());
    }
  };
  struct Peer {
    Parcel sent, read;
  };
  using Side = Parcel Peer::*;

  void note(Side side, int row, int rank) {
    if (rank >= 0 && rank != ranks_.index()) (peers_[rank].*side).rows.push_back(row);
  }
  void tell(Side from, Side to);

  template <class T, class Pack, class Unpack>
  void exchange(Side from, Side to, const Pack& pack, const Unpack& unpack) {
    const auto visit = [](Parcel& parcel, const auto& action) {
      const int* const rows = parcel.rows.data();
      T* const values = parcel.values<T>();
      for_each(Exec(), "md::halo::copy", static_cast<Index>(parcel.rows.size()),
               [=](Index i) { action(rows[i], values[i]); });
    };
    Messages messages(ranks_);
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      Parcel& in = peers_[rank].*to;
      Parcel& out = peers_[rank].*from;
      visit(out, pack);
      if (!in.rows.empty()) messages.receive(in.values<T>(), in.rows.size() * sizeof(T), rank);
      if (!out.rows.empty()) messages.send(out.values<T>(), out.rows.size() * sizeof(T), rank);
    }
    messages.wait();
    for (Peer& peer : peers_) visit(peer.*to, unpack);
  }

  Group ranks_;
  std::vector<Peer> peers_;
};

}  // namespace lilliput::md
