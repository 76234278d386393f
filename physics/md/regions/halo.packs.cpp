#include "physics/md/regions/halo.hpp"

#include <string>
#include <utility>

#include "physics/md/regions/private_sums.hpp"

namespace lilliput::md {

void Halo::lay_out(const RowOwners& owners, const std::vector<std::uint8_t>& reached) {
  const std::vector<std::string> reached_by = ranks_.gather_bytes(reached.data(), reached.size());
  const int self = ranks_.index();
  for (Peer& peer : peers_) {
    peer.own.rows.clear();
    peer.foreign.rows.clear();
  }
  std::vector<int> readers;
  for (int block = 0; block < blocks_of(owners.rows); ++block) {
    readers.clear();
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank != self && reached_by[rank][block] != 0) readers.push_back(rank);
    }
    for (int row = block * block_rows; row < min((block + 1) * block_rows, owners.rows); ++row) {
      const int owner = owners(row);
      if (owner == self) {
        for (const int reader : readers) peers_[reader].own.rows.push_back(row);
      } else if (owner >= 0 && reached[block] != 0) {
        peers_[owner].foreign.rows.push_back(row);
      }
    }
  }
}

void Halo::lay_out(const RowOwners& owners) {
  lay_out(owners, std::vector<std::uint8_t>(blocks_of(owners.rows), 1));
}

template <class T, class Pack, class Unpack>
void Halo::exchange(Parcel Peer::*from, Parcel Peer::*to, const Pack& pack, const Unpack& unpack) {
  const auto visit = [](Parcel& parcel, const auto& action) {
    const int* const rows = parcel.rows.data();
    Row<T>* const values = parcel.values<T>();
    for_each(Exec(), "md::halo::copy", static_cast<Index>(parcel.rows.size()),
             [=](Index i) { action(rows[i], values[i]); });
  };
  Messages messages(ranks_);
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    Parcel& in = peers_[rank].*to;
    Parcel& out = peers_[rank].*from;
    visit(out, pack);
    if (!in.rows.empty()) messages.receive(in.values<T>(), in.rows.size() * sizeof(Row<T>), rank);
    if (!out.rows.empty()) messages.send(out.values<T>(), out.rows.size() * sizeof(Row<T>), rank);
  }
  messages.wait();
  for (Peer& peer : peers_) visit(peer.*to, unpack);
}

template <class T>
void Halo::share(Row<T>* rows) {
  exchange<T>(
      &Peer::own, &Peer::foreign, [=](int row, Row<T>& value) { value = rows[row]; },
      [=](int row, const Row<T>& value) { rows[row] = value; });
}

void Halo::collect(ForceSum* rows) {
  exchange<std::int64_t>(
      &Peer::foreign, &Peer::own,
      [=](int row, ForceSum& value) { value = std::exchange(rows[row], {}); },
      [=](int row, const ForceSum& value) {
        add_words(rows[row], RowVector<std::int64_t>::load(value));
      });
}

template void Halo::share(Row<double>*);
template void Halo::share(Row<std::int32_t>*);

}  // namespace lilliput::md
