#include "core/group.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "core/mpi.hpp"
#include "core/ranks.hpp"

namespace lilliput {
namespace {

enum Tag { blocking, posted };

/// MPI counts in `int`, and its reductions copy what they are given.
template <class T, class Call>
void in_pieces(T* values, std::size_t size, Call call) {
  constexpr std::size_t piece = std::size_t{1} << 24;
  for (std::size_t first = 0; first < size; first += piece) {
    call(values + first, static_cast<int>(std::min(piece, size - first)));
  }
}

int as_count(std::size_t size) {
  if (size > std::numeric_limits<int>::max()) throw std::length_error("a message of over 2 GiB");
  return static_cast<int>(size);
}

template <class T>
void sum_over(const Group& group, T* values, std::size_t size, MPI_Datatype type) {
  if (group.count() == 1) return;
  in_pieces(values, size, [&](T* first, int length) {
    MPI_Allreduce(MPI_IN_PLACE, first, length, type, MPI_SUM, group.communicator().handle);
  });
}

}  // namespace

// Communicators last until MPI ends: freeing one is collective, which a rank that fails could not
// join.
Group::Group(const Communicator& communicator)
    : communicator_(std::make_shared<Communicator>(communicator)) {
  MPI_Comm_rank(communicator.handle, &index_);
  MPI_Comm_size(communicator.handle, &count_);
}

Group Group::world() { return ranks::count() == 1 ? Group() : Group(Communicator{MPI_COMM_WORLD}); }

Group Group::split(int colour) const {
  if (count_ == 1) return {};
  Communicator part{};
  MPI_Comm_split(communicator_->handle, colour, index_, &part.handle);
  return Group(part);
}

Group Group::on_this_node() const {
  if (count_ == 1) return {};
  Communicator node{};
  MPI_Comm_split_type(communicator_->handle, MPI_COMM_TYPE_SHARED, index_, MPI_INFO_NULL,
                      &node.handle);
  return Group(node);
}

void Group::barrier() const {
  if (count_ > 1) MPI_Barrier(communicator_->handle);
}

void Group::broadcast_bytes(void* bytes, std::size_t size, int root) const {
  if (count_ == 1) return;
  in_pieces(static_cast<char*>(bytes), size, [&](char* first, int length) {
    MPI_Bcast(first, length, MPI_BYTE, root, communicator_->handle);
  });
}

void Group::sum(std::int64_t* values, std::size_t size) const {
  sum_over(*this, values, size, MPI_INT64_T);
}

void Group::sum(std::int32_t* values, std::size_t size) const {
  sum_over(*this, values, size, MPI_INT32_T);
}

double Group::largest(double value) const {
  if (count_ > 1)
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, communicator_->handle);
  return value;
}

void Group::gather_equal(const void* bytes, std::size_t size, void* all) const {
  if (count_ == 1) {
    std::memcpy(all, bytes, size);
  } else {
    MPI_Allgather(bytes, as_count(size), MPI_BYTE, all, as_count(size), MPI_BYTE,
                  communicator_->handle);
  }
}

std::vector<std::string> Group::gather_bytes(const void* bytes, std::size_t size) const {
  if (count_ == 1) return {std::string(static_cast<const char*>(bytes), size)};
  const std::vector<int> sizes = gather(as_count(size));
  std::string all(as_count(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0})), '\0');
  std::vector<int> starts(count_);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  MPI_Allgatherv(bytes, sizes[index_], MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                 communicator_->handle);
  std::vector<std::string> parts(count_);
  for (int rank = 0; rank < count_; ++rank) parts[rank] = all.substr(starts[rank], sizes[rank]);
  return parts;
}

void Group::send(const void* bytes, std::size_t size, int to) const {
  in_pieces(static_cast<const char*>(bytes), size, [&](const char* first, int length) {
    MPI_Send(first, length, MPI_BYTE, to, blocking, communicator_->handle);
  });
}

void Group::receive(void* bytes, std::size_t size, int from) const {
  in_pieces(static_cast<char*>(bytes), size, [&](char* first, int length) {
    MPI_Recv(first, length, MPI_BYTE, from, blocking, communicator_->handle, MPI_STATUS_IGNORE);
  });
}

struct Messages::Requests : std::vector<MPI_Request> {};

Messages::Messages(Group group)
    : group_(std::move(group)), requests_(std::make_unique<Requests>()) {}
Messages::~Messages() = default;

void Messages::send(const void* bytes, std::size_t size, int to) {
  MPI_Isend(bytes, as_count(size), MPI_BYTE, to, posted, group_.communicator().handle,
            &requests_->emplace_back());
}

void Messages::receive(void* bytes, std::size_t size, int from) {
  MPI_Irecv(bytes, as_count(size), MPI_BYTE, from, posted, group_.communicator().handle,
            &requests_->emplace_back());
}

bool Messages::advance() {
  if (requests_->empty()) return true;
  int done = 0;
  MPI_Testall(as_count(requests_->size()), requests_->data(), &done, MPI_STATUSES_IGNORE);
  if (done != 0) requests_->clear();
  return done != 0;
}

void Messages::wait() {
  if (requests_->empty()) return;
  MPI_Waitall(as_count(requests_->size()), requests_->data(), MPI_STATUSES_IGNORE);
  requests_->clear();
}

}  // namespace lilliput
