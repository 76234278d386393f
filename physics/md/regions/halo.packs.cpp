#include "physics/md/regions/halo.hpp"

#include <utility>

#include "physics/md/regions/private_sums.hpp"

namespace lilliput::md {

void Halo::clear() {
  for (Peer& peer : peers_) {
    peer.sent.rows.clear();
    peer.read.rows.clear();
  }
}

void Halo::tell(Side from, Side to) {
  std::vector<std::size_t> told(peers_.size());
  std::vector<std::size_t> heard(peers_.size());
  Messages messages(ranks_);
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    if (rank == ranks_.index()) continue;
    told[rank] = (peers_[rank].*from).rows.size();
    messages.receive(&heard[rank], sizeof heard[rank], rank);
    messages.send(&told[rank], sizeof told[rank], rank);
  }
  messages.wait();
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    std::vector<int>& rows = (peers_[rank].*to).rows;
    rows.resize(heard[rank]);
    if (heard[rank] > 0) messages.receive(rows.data(), heard[rank] * sizeof(int), rank);
    if (told[rank] > 0)
      messages.send((peers_[rank].*from).rows.data(), told[rank] * sizeof(int), rank);
  }
  messages.wait();
}

void Halo::collect(ForceSum* rows) {
  exchange<ForceSum>(
      &Peer::read, &Peer::sent,
      [=](int row, ForceSum& value) { value = std::exchange(rows[row], {}); },
      [=](int row, const ForceSum& value) {
        add_words(rows[row], RowVector<std::int64_t>::load(value));
      });
}

}  // namespace lilliput::md
