// One vector for each atom, in the topology's order and in double precision, held on the device.
// Sums over them are the same for any number of threads.
#pragma once

#include <memory>
#include <vector>

#include "physics/md/device/vector.hpp"

namespace lilliput::md {

/// Copies draw on one stock of memory, so they cost no more than the copying.
class Vectors {
 public:
  Vectors() = default;
  /// Starts the back end.
  explicit Vectors(const std::vector<Point>& points);
  Vectors(const Vectors& other);
  Vectors(Vectors&& other) noexcept { swap(other); }
  Vectors& operator=(Vectors other) noexcept {
    swap(other);
    return *this;
  }
  ~Vectors();

  void assign(const std::vector<Point>& points);
  std::vector<Point> points() const;
  int size() const;
  /// For kernels on other streams, after all work on it so far.
  Vector* finished_data() const;
  Vector* data() const { return data_; }

 private:
  struct Stock;
  void swap(Vectors& other) noexcept;

  std::shared_ptr<Stock> stock_;
  Vector* data_ = nullptr;
};

double dot(const Vectors& a, const Vectors& b);
double longest(const Vectors& vectors);
/// y += factor x
void add_scaled(Vectors& y, double factor, const Vectors& x);
void scale(Vectors& vectors, double factor);
/// Shortens those that are longer than `length` to it.
void clip(Vectors& vectors, double length);

}  // namespace lilliput::md
