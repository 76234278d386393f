#pragma once

#include <vector>

#include "core/array.hpp"

namespace lilliput::md {

/// Keeps device arrays alive for the plain pointers that kernels hold.
class Owner {
 public:
  explicit Owner(const Exec& exec) : exec_(exec) {}

  template <class T>
  T* zeros(Index count) {
    const auto words = static_cast<Index>(divide_up(count * sizeof(T), sizeof(Word)));
    return reinterpret_cast<T*>(
        arrays_.emplace_back(lilliput::zeros<Word>(exec_, "md::array", words)).data());
  }

  template <class T>
  T* upload(const std::vector<T>& values) {
    T* const array = zeros<T>(values.size());
    copy_bytes(exec_, array, values.data(), values.size() * sizeof(T));
    exec_.fence();
    return array;
  }

  template <class Real>
  Real* upload_as(const std::vector<double>& values) {
    return upload(std::vector<Real>(values.begin(), values.end()));
  }

 private:
  using Word = std::int64_t;
  Exec exec_;
  std::vector<Array<Word>> arrays_;
};

/// Waits for `exec`.
template <class T>
std::vector<T> download(const Exec& exec, const T* array, Index count) {
  std::vector<T> values(count);
  copy_bytes(exec, values.data(), array, count * sizeof(T));
  exec.fence();
  return values;
}

}  // namespace lilliput::md
