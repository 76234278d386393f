#pragma once

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "platforms/math.hpp"

namespace lilliput::md {

/// Plain values laid end to end in 64-bit words, each after its size, and taken out in that order.
class SavedWords {
 public:
  SavedWords() = default;
  explicit SavedWords(std::vector<std::int64_t> words) : words_(std::move(words)) {}

  const std::vector<std::int64_t>& words() const { return words_; }

  template <class T>
  void put(const T& value) {
    put_bytes(&value, sizeof value);
  }

  template <class T>
  void put(const std::vector<T>& values) {
    put_bytes(values.data(), values.size() * sizeof(T));
  }

  const void* take_bytes(std::size_t size) {
    const std::size_t start = next_ + 1;
    next_ = start + divide_up(size, sizeof(std::int64_t));
    require(next_ <= words_.size() && words_[start - 1] == static_cast<std::int64_t>(size));
    return &words_[start];
  }

  template <class T>
  T take() {
    T value;
    std::memcpy(static_cast<void*>(&value), take_bytes(sizeof value), sizeof value);
    return value;
  }

  void require_end() const { require(next_ == words_.size()); }

 private:
  void put_bytes(const void* bytes, std::size_t size) {
    words_.push_back(static_cast<std::int64_t>(size));
    const std::size_t start = words_.size();
    words_.resize(start + divide_up(size, sizeof(std::int64_t)));
    std::memcpy(&words_[start], bytes, size);
  }

  static void require(bool fits) {
    if (fits) return;
    throw InputError{"checkpoint", "the engine's state in it does not fit this build",
                     "resume with the build that wrote it, or start a new run from the restart"};
  }

  std::vector<std::int64_t> words_;
  std::size_t next_ = 0;
};

}  // namespace lilliput::md
