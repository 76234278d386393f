// Where a cluster's neighbours can be. Columns are numbered on through the brick's images. Of two
// atoms, the pair belongs to the one whose (x column, y column, z image, cluster) comes first.
#pragma once

#include "physics/md/pairs/list.hpp"

namespace lilliput::md {

/// The columns that lie side by side along x, in one image along b and c.
template <class F = float, class Int = int>
struct ColumnRow {
  Int first, last;  ///< numbered through the images
  Int y;            ///< within the brick
  Int images_b, images_c;
  Int order;  ///< below, at or above zero as the row comes before, with or after the cluster's
  F gap_y2;   ///< the square of its distance along y
};

/// The places of one column that could be in range, and the way from them to the cluster's centre.
template <class F = float, class Int = int>
struct Stretch {
  Int begin, end;
  Int shift_code;
  Vec3<F> offset;
};

class Neighbourhood {
 public:
  LILLIPUT_INLINE Neighbourhood(const SortedAtoms& sorted, const Cell& cell, float radius,
                                int cluster)
      : sorted_(sorted), edges_(cell.reduced.as<float>()), radius_(radius), cluster_(cluster) {
    const Vec3<float> bins =
        Vec3<int>{sorted.columns_x, sorted.columns_y, sorted.layers}.as<float>();
    bins_per_length_ = times(bins, cell.inverse.diagonal().as<float>());
    width_x_ = edges_.ax / bins.x;
    width_y_ = edges_.by / bins.y;
    column_x_ = sorted.cluster_columns[cluster] / sorted.columns_y;
    column_y_ = sorted.cluster_columns[cluster] % sorted.columns_y;
    enclose_members();
  }

  /// The rows of image `c` along the third edge are first_row(c) to last_row(c), if it is in reach.
  LILLIPUT_INLINE bool reaches(int c) const {
    const float z = centre_.z - static_cast<float>(c) * edges_.cz;
    return z + half_.z + radius_ >= 0 && z - half_.z - radius_ <= edges_.cz;
  }
  LILLIPUT_INLINE int first_row(int c) const { return row_at(c, -half_.y - radius_); }
  LILLIPUT_INLINE int last_row(int c) const { return row_at(c, half_.y + radius_); }

  /// Each lane of `number` has a row of its own.
  template <class F = float, class Int>
  LILLIPUT_INLINE ColumnRow<F, Int> row(int c, Int number) const {
    const Int b = image_of(number, sorted_.columns_y);
    const Vec3<F> centre = centre_from<F>(Vec3<Int>{0, b, c});
    const Int y = number - b * sorted_.columns_y;
    const F gap_y = gap(centre.y, half_.y, y, width_y_);
    const F reach = half_.x + sqrt(max(radius_ * radius_ - gap_y * gap_y, F(0)));
    const Int order = select(number != column_y_, number - column_y_, Int(c));
    const Int first = max(Int(floor((centre.x - reach) * bins_per_length_.x)),
                          select(order < 0, Int(column_x_ + 1), Int(column_x_)));
    return {first,        Int(floor((centre.x + reach) * bins_per_length_.x)), y, b, c, order,
            gap_y * gap_y};
  }

  template <class F, class Int>
  LILLIPUT_INLINE Stretch<F, Int> stretch(const ColumnRow<F, Int>& row, Int number) const {
    const Vec3<Int> shift{image_of(number, sorted_.columns_x), row.images_b, row.images_c};
    const Int x = number - shift.x * sorted_.columns_x;
    const Vec3<F> centre = centre_from<F>(shift);
    const F gap_x = gap(centre.x, half_.x, x, width_x_);
    const F reach = half_.z + sqrt(max(radius_ * radius_ - row.gap_y2 - gap_x * gap_x, F(0)));
    const Int bottom = (x * sorted_.columns_y + row.y) * (sorted_.layers + 1);
    const auto start_of_layer = [&](F z, int beyond) {
      const Int layer = Int(floor(z * bins_per_length_.z)) + beyond;
      return gather(sorted_.layer_starts, bottom + max(Int(0), min(layer, Int(sorted_.layers))));
    };
    const auto is_own = ((number - column_x_) | row.order) == 0;
    return {select(is_own, Int(cluster_ * cluster_size), start_of_layer(centre.z - reach, 0)),
            start_of_layer(centre.z + reach, 1), entry::shift_code(shift), -centre};
  }

  /// Whether a point, relative to the centre, is within the radius of any member:
  /// |p - m|^2 = |p|^2 + (|m|^2 - 2 m.p).
  template <class V>
  LILLIPUT_INLINE auto in_range(const Vec3<V>& p) const {
    V nearest(threshold_);
    LILLIPUT_UNROLL
    for (const Row<float>& m : members_) {
      nearest = min(nearest, fma(p.x, V(m.x), fma(p.y, V(m.y), fma(p.z, V(m.z), V(m.w)))));
    }
    return nearest + dot(p, p) < V(threshold_);
  }

 private:
  /// Floor division, for a quotient of -3 to 3.
  template <class Int>
  LILLIPUT_INLINE static Int image_of(Int number, int count) {
    Int image(3);
    LILLIPUT_UNROLL
    for (int n = -2; n <= 3; ++n) image += (number - n * count) >> 31;
    return image;
  }

  template <class F, class Int>
  LILLIPUT_INLINE static F gap(F centre, float half, Int column, float width) {
    return max(abs((F(column) + 0.5F) * width - centre) - half - 0.5F * width, F(0));
  }

  /// As seen from another image of the brick.
  template <class F, class Int>
  LILLIPUT_INLINE Vec3<F> centre_from(const Vec3<Int>& image) const {
    return centre_.as<F>() - edges_.combine(image.template as<F>());
  }

  LILLIPUT_INLINE int row_at(int c, float distance) const {
    const float y = centre_.y + distance - static_cast<float>(c) * edges_.cy;
    return static_cast<int>(floor(y * bins_per_length_.y));
  }

  LILLIPUT_INLINE void enclose_members() {
    Vec3<float> at[cluster_size];
    LILLIPUT_UNROLL
    for (int member = 0; member < cluster_size; ++member) {
      const int place = cluster_ * cluster_size + member;
      const Vec3<float> own{sorted_.x[place], sorted_.y[place], sorted_.z[place]};
      at[member] = member == 0 || sorted_.tags[place] >= 0 ? own : at[0];
    }
    Vec3<float> low = at[0];
    Vec3<float> high = at[0];
    LILLIPUT_UNROLL
    for (const Vec3<float>& p : at) {
      low = {min(low.x, p.x), min(low.y, p.y), min(low.z, p.z)};
      high = {max(high.x, p.x), max(high.y, p.y), max(high.z, p.z)};
    }
    centre_ = (low + high) * 0.5F;
    half_ = (high - low) * 0.5F;
    LILLIPUT_UNROLL
    for (int member = 0; member < cluster_size; ++member) {
      const Vec3<float> m = at[member] - centre_;
      members_[member] = (m * -2.0F).with(dot(m, m));
    }
    // The sums round more in a cluster that spans a gap between two bodies of liquid.
    threshold_ = radius_ * radius_ + 1e-6F * dot(half_, half_);
  }

  SortedAtoms sorted_;
  Lattice<float> edges_;
  float radius_;
  int cluster_;
  Vec3<float> bins_per_length_{}, centre_{}, half_{};
  float width_x_, width_y_;
  float threshold_{};
  int column_x_, column_y_;
  Row<float> members_[cluster_size]{};
};

/// Ends the batch at this step, so that the host can make room and take it again.
LILLIPUT_INLINE void report_overflow(Clock clock, int count) {
  atomic_max(&clock.control->longest_list, count);
  atomic_min(&clock.control->halted_at, clock.now());
}

}  // namespace lilliput::md
