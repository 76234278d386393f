// Vectors of any value type: a float in a GPU thread, a pack on a host, a double for reference.
#pragma once

#include <type_traits>

#include "physics/md/geometry.hpp"
#include "platforms/math.hpp"
#include "platforms/quick_math.hpp"
#include "platforms/row.hpp"

namespace lilliput::md {

template <class T>
struct Vec3 {
  T x, y, z;

  template <class To>
  LILLIPUT_INLINE Vec3<To> as() const {
    return {To(x), To(y), To(z)};
  }
  LILLIPUT_INLINE Row<T> with(T w) const { return {x, y, z, w}; }
  LILLIPUT_INLINE T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  /// A copy: choosing between copies, not references, lets arrays stay in registers.
  LILLIPUT_INLINE Vec3 operator+() const { return {x, y, z}; }
  LILLIPUT_INLINE Vec3 operator-() const { return {-x, -y, -z}; }
  LILLIPUT_INLINE Vec3 operator+(const Vec3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  LILLIPUT_INLINE Vec3 operator-(const Vec3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  LILLIPUT_INLINE Vec3 operator*(const T& factor) const {
    return {x * factor, y * factor, z * factor};
  }
  LILLIPUT_INLINE Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
  LILLIPUT_INLINE Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
};

using Vector = Vec3<double>;

template <class T>
LILLIPUT_INLINE Vec3<T> xyz(const Row<T>& row) {
  return {row.x, row.y, row.z};
}

template <class T>
LILLIPUT_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
LILLIPUT_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// a factor + b, each part rounded once.
template <class T>
LILLIPUT_INLINE Vec3<T> multiply_add(const Vec3<T>& a, const T& factor, const Vec3<T>& b) {
  return {fma(a.x, factor, b.x), fma(a.y, factor, b.y), fma(a.z, factor, b.z)};
}

/// The product axis by axis.
template <class T>
LILLIPUT_INLINE Vec3<T> times(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
LILLIPUT_INLINE Vec3<T> unit(const Vec3<T>& a) {
  return a * quick_rsqrt(dot(a, a));
}

inline Vector vector_of(const Point& point) { return {point[0], point[1], point[2]}; }
inline Point point_of(const Vector& vector) { return {vector.x, vector.y, vector.z}; }

// The scalar forms of what platforms/ has for packs.

LILLIPUT_INLINE bool all(bool condition) { return condition; }
LILLIPUT_INLINE int gather(const int* table, int index) { return table[index]; }

template <class T>
LILLIPUT_INLINE Row<T> look_up(const Row<T>* table, int index) {
  return table[index];
}

template <int Size>
LILLIPUT_INLINE float look_up_cyclic(const float* table, int index) {
  return table[index & (Size - 1)];
}

template <class Function>
LILLIPUT_INLINE double each_lane(double x, Function function) {
  return function(x);
}

}  // namespace lilliput::md
