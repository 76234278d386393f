#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace lilliput {

/// Ranks that work together. Each of them must make the collective calls, in the same order. A
/// group of one needs no MPI. Ranks share one byte order, so values travel as their bytes.
class Group {
 public:
  /// This rank alone.
  Group() = default;
  static Group world();

  int index() const { return index_; }
  int count() const { return count_; }
  bool is_first() const { return index_ == 0; }

  // Collective calls.

  /// The ranks that give the same colour, in their present order.
  Group split(int colour) const;
  /// The ranks that share this one's node.
  Group on_this_node() const;

  void barrier() const;
  void broadcast_bytes(void* bytes, std::size_t size, int root) const;

  template <class T>
  T broadcast(T value, int root = 0) const {
    static_assert(std::is_trivially_copyable_v<T>);
    broadcast_bytes(&value, sizeof value, root);
    return value;
  }

  /// Leaves on every rank the sums over all. Integers, so that the order of adding does not matter.
  void sum(std::int64_t* values, std::size_t size) const;
  void sum(std::int32_t* values, std::size_t size) const;

  double largest(double value) const;
  bool any(bool condition) const { return largest(condition ? 1 : 0) != 0; }

  /// Every rank's bytes, by rank: under 2 GiB in all.
  std::vector<std::string> gather_bytes(const void* bytes, std::size_t size) const;

  template <class T>
  std::vector<T> gather(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(count_);
    gather_equal(&value, sizeof value, values.data());
    return values;
  }

  /// Calls between two ranks. They return when the bytes may be used again.
  void send(const void* bytes, std::size_t size, int to) const;
  void receive(void* bytes, std::size_t size, int from) const;

  struct Communicator;
  const Communicator& communicator() const { return *communicator_; }

 private:
  explicit Group(const Communicator& communicator);
  void gather_equal(const void* bytes, std::size_t size, void* all) const;

  std::shared_ptr<const Communicator> communicator_;
  int index_ = 0;
  int count_ = 1;
};

/// Messages that are under way while the caller computes. Those between two ranks match in the
/// order of posting, and each holds under 2 GiB. Their memory may be a GPU's if
/// `ranks::reach_gpu_memory()`.
class Messages {
 public:
  explicit Messages(Group group);
  ~Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  void send(const void* bytes, std::size_t size, int to);
  void receive(void* bytes, std::size_t size, int from);
  /// Lets MPI move data, which it does only inside its calls. True once all have arrived.
  bool advance();
  void wait();

 private:
  struct Requests;
  Group group_;
  std::unique_ptr<Requests> requests_;
};

}  // namespace lilliput
