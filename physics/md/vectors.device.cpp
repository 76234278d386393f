#include "physics/md/vectors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/runtime.hpp"
#include "physics/md/device/owner.hpp"

namespace lilliput::md {

struct Vectors::Stock {
  explicit Stock(int atoms) : size(atoms) {}

  Vector* take() {
    if (spare.empty()) return owner.zeros<Vector>(size);
    Vector* const array = spare.back();
    spare.pop_back();
    return array;
  }

  int size;
  Owner owner{Exec()};
  std::vector<Vector*> spare;
};

Vectors::Vectors(const std::vector<Point>& points) {
  start_back_end();
  stock_ = std::make_shared<Stock>(static_cast<int>(points.size()));
  data_ = stock_->take();
  assign(points);
}

Vectors::Vectors(const Vectors& other) : stock_(other.stock_) {
  if (!stock_) return;
  data_ = stock_->take();
  copy_bytes(Exec(), data_, other.data_, size() * sizeof(Vector));
}

Vectors::~Vectors() {
  if (stock_) stock_->spare.push_back(data_);
}

void Vectors::swap(Vectors& other) noexcept {
  std::swap(stock_, other.stock_);
  std::swap(data_, other.data_);
}

void Vectors::assign(const std::vector<Point>& points) {
  copy_bytes(Exec(), data_, points.data(), size() * sizeof(Vector));
  Exec().fence();
}

std::vector<Point> Vectors::points() const {
  return download(Exec(), reinterpret_cast<const Point*>(data_), size());
}

int Vectors::size() const { return stock_ ? stock_->size : 0; }

Vector* Vectors::finished_data() const {
  Exec().fence();
  return data_;
}

namespace {

struct Products {
  const Vector *a, *b;
  LILLIPUT_INLINE void operator()(int atom, double& sum) const { sum += dot(a[atom], b[atom]); }
};

}  // namespace

double dot(const Vectors& a, const Vectors& b) {
  const Products products{a.data(), b.data()};
  const int size = a.size();
  if (on_gpu) {  // its order of adding is fixed
    double sum = 0;
    Kokkos::parallel_reduce("md::vectors::dot", Kokkos::RangePolicy<Exec>(0, size), products, sum);
    return sum;
  }
  constexpr int run = 256;
  std::vector<double> sums(divide_up(size, run));
  double* const parts = sums.data();
  for_each(
      Exec(), "md::vectors::dot", static_cast<Index>(sums.size()), KOKKOS_LAMBDA(int part) {
        double sum = 0;
        for (int atom = part * run; atom < min((part + 1) * run, size); ++atom) products(atom, sum);
        parts[part] = sum;
      });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double longest(const Vectors& vectors) {
  const Vector* const each = vectors.data();
  double squared = 0;
  Kokkos::parallel_reduce(
      "md::vectors::longest", Kokkos::RangePolicy<Exec>(0, vectors.size()),
      KOKKOS_LAMBDA(int atom, double& most) { most = max(most, dot(each[atom], each[atom])); },
      Kokkos::Max<double>(squared));
  return std::sqrt(std::max(squared, 0.0));
}

void add_scaled(Vectors& y, double factor, const Vectors& x) {
  auto* const to = reinterpret_cast<double*>(y.data());
  const auto* const from = reinterpret_cast<const double*>(x.data());
  for_each(
      Exec(), "md::vectors::add", Index{3} * y.size(),
      KOKKOS_LAMBDA(Index i) { to[i] = fma(factor, from[i], to[i]); });
}

void scale(Vectors& vectors, double factor) {
  auto* const values = reinterpret_cast<double*>(vectors.data());
  for_each(
      Exec(), "md::vectors::scale", Index{3} * vectors.size(),
      KOKKOS_LAMBDA(Index i) { values[i] *= factor; });
}

void clip(Vectors& vectors, double length) {
  Vector* const each = vectors.data();
  for_each(
      Exec(), "md::vectors::clip", vectors.size(), KOKKOS_LAMBDA(Index atom) {
        const Vector v = each[atom];
        const double own = sqrt(fma(v.x, v.x, fma(v.y, v.y, v.z * v.z)));
        each[atom] = v * (length / max(own, length));
      });
}

}  // namespace lilliput::md
