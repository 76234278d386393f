// Arrays that kernels work on, and their way to and from the host.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "core/large_vector.hpp"
#include "core/launch.hpp"
#include "platforms/kokkos.hpp"
#include "platforms/machine.hpp"
#include "platforms/spare_arrays.hpp"
#include "platforms/stream.hpp"

namespace lilliput {

/// Shared ownership of device memory, aligned to 64 bytes at least. Hot kernels capture `data()`.
template <class T>
using Array = Kokkos::View<T*, DeviceSpace>;

template <class T>
using PinnedArray = Kokkos::View<T*, PinnedSpace>;

/// An array with no initial value.
template <class T, class Space = DeviceSpace>
Kokkos::View<T*, Space> allocate(const std::string& label, Index size) {
  using View = Kokkos::View<T*, Space>;
  SpareArrays* const spare = SpareArrays::own();
  View array = spare != nullptr
                   ? spare->take<View>(label, size)
                   : View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  if (std::is_same_v<Space, Kokkos::HostSpace>) prefer_huge_pages(array.data(), size * sizeof(T));
  return array;
}

/// Queues a copy of all of `from` to the start of `to`.
template <class To, class From>
void copy(const Exec& exec, const To& to, const From& from) {
  static_assert(std::is_same_v<typename To::value_type, typename From::non_const_value_type>);
  copy_bytes(exec, to.data(), from.data(), from.size() * sizeof(typename From::value_type));
}

/// Queues the setting of every element.
template <class T>
void fill(const Exec& exec, const Array<T>& array, T value) {
  T* const elements = array.data();
  for_each(
      exec, "core::fill", array.size(), KOKKOS_LAMBDA(Index i) { elements[i] = value; });
}

/// An array of T{}, set on `exec`.
template <class T>
Array<T> zeros(const Exec& exec, const std::string& label, Index size) {
  Array<T> array = allocate<T>(label, size);
  fill(exec, array, T{});
  return array;
}

/// Waits for `exec`, as does `download`.
template <class T>
Array<T> upload(const Exec& exec, const std::string& label, const std::vector<T>& values) {
  Array<T> array = allocate<T>(label, values.size());
  copy_bytes(exec, array.data(), values.data(), values.size() * sizeof(T));
  exec.fence();
  return array;
}

template <class T>
std::vector<std::remove_const_t<T>> download(const Exec& exec, const Array<T>& array) {
  auto values = large_vector<std::remove_const_t<T>>(array.size());
  copy_bytes(exec, values.data(), array.data(), values.size() * sizeof(T));
  exec.fence();
  return values;
}

}  // namespace lilliput
