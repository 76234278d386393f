#include <algorithm>
#include <vector>

#include "physics/md/regions/kernels.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/pairs/neighbourhood.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::md {

class ListBuilder::Room {
 public:
  explicit Room(int slots) : reached_(slots), marks_(slots) {}

  BlockCollector& reached() { return reached_; }

  template <class Real>
  void build(const Search<Real>& search, Clock clock, int cluster) {
    const PairList& list = search.list;
    mark_exclusions(search, cluster);
    prefetch_list(list, cluster);
    test_candidates(search.sorted,
                    survey(search.sorted, clock.control->cell, search.radius, cluster));
    const int count = masked_.count + typed_.count + plain_.count;
    if (count <= list.capacity) {
      write_list(list, search.sorted.slot_places, cluster, count);
    } else {
      list.heads[cluster] = {};
      report_overflow(clock, count);
    }
    for (const int place : marked_) marks_[place] = 0;
  }

  /// Finds the stretches. The lanes take up to eight rows at a time, and as many columns of each as
  /// they can. All callers must get the same, so there is one copy of it.
  __attribute__((noinline)) Neighbourhood survey(const SortedAtoms& sorted, const Cell& cell,
                                                 float radius, int cluster) {
    const Neighbourhood around(sorted, cell, radius, cluster);
    reached_.add(cluster * cluster_size, cluster * cluster_size);
    constexpr int rows = min(lanes, 8);
    const Ints lane_row = Ints::generate([](int lane) { return lane % rows; });
    const Ints lane_column = Ints::generate([](int lane) { return lane / rows; });
    stretches_.clear();
    for (int c = -1; c <= 1; ++c) {
      if (!around.reaches(c)) continue;
      for (int y = around.first_row(c), last = around.last_row(c); y <= last; y += rows) {
        const auto row = around.row<Floats>(c, min(lane_row + y, Ints(last)));
        for (Ints x = row.first + lane_column;; x += lanes / rows) {
          const Mask exists = (x <= row.last) & (lane_row + y <= last);
          if (!any(exists)) break;
          add_stretches(around.stretch(row, min(x, row.last)), exists);
        }
      }
    }
    std::size_t candidates = 0;
    for (const Stretch<>& stretch : stretches_) {
      candidates += stretch.end - stretch.begin;
      reached_.add(stretch.begin, stretch.end - 1);
    }
    for (Part* part : {&masked_, &typed_, &plain_}) {
      if (part->codes.size() < candidates + lanes) part->codes.resize(candidates + lanes);
    }
    return around;
  }

 private:
  struct Part {
    std::vector<int> codes;
    int count = 0;
  };

  /// Lists are about as long as the one before.
  void prefetch_list(const PairList& list, int cluster) const {
    const Index first = Index{cluster} * list.capacity;
    constexpr int line = 16;
    for (int i = 0; i < min(typed_.count + plain_.count + 4 * line, list.capacity); i += line) {
      prefetch_to_write(list.entries + first + i);
      if (i < typed_.count + 3 * line) prefetch_to_write(list.details + first + i);
    }
  }

  /// The bits of the members that exclude each place, and a mark on the members themselves.
  template <class Real>
  void mark_exclusions(const Search<Real>& search, int cluster) {
    const auto [starts, partners] = search.exclusions;
    const int* const slot_atoms = search.list.slot_atoms;
    const int* const atoms = slot_atoms + Index{cluster} * cluster_size;
    const Anchor* const anchors = search.atoms.anchors;
    const int* const places = search.sorted.slot_places;
    int count = cluster_size;
    for (int member = 0; member < cluster_size; ++member) {
      count += starts[atoms[member] + 1] - starts[atoms[member]];
    }
    marked_.resize(count);
    int* next = marked_.data();
    int* const marks = marks_.data();
    for (int member = 0; member < cluster_size; ++member) {
      marks[*next++ = cluster * cluster_size + member] |= 1 << cluster_size;
      for (int i = starts[atoms[member]], end = starts[atoms[member] + 1]; i < end; ++i) {
        // A rank knows the slots only of the atoms around its own. An old slot elsewhere may still
        // seem right, but then marks a place in a cluster that no list here reaches.
        const int slot = anchors[partners[i]].slot;
        marks[*next++ = places[slot]] |= slot_atoms[slot] == partners[i] ? 1 << member : 0;
      }
    }
  }

  void add_stretches(const Stretch<Floats, Ints>& all, Mask exists) {
    for (auto left = (exists & (all.begin < all.end)).bits(); left != 0; left &= left - 1) {
      const int lane = lowest_bit(left);
      Stretch<>& one = stretches_.emplace_back();
      one = {all.begin[lane],
             all.end[lane],
             all.shift_code[lane],
             {all.offset.x[lane], all.offset.y[lane], all.offset.z[lane]}};
    }
  }

  LILLIPUT_HOT_LOOP void test_candidates(const SortedAtoms sorted, const Neighbourhood& around) {
    const Ints lane = Ints::generate([](int i) { return i; });
    const int* const marks = marks_.data();
    int* masked = masked_.codes.data();
    int* typed = typed_.codes.data();
    int* plain = plain_.codes.data();
    for (const Stretch<> stretch : stretches_) {
      for (int place = stretch.begin; place < stretch.end; place += lanes) {
        const Vec3<Floats> at{Floats::load(sorted.x + place), Floats::load(sorted.y + place),
                              Floats::load(sorted.z + place)};
        const Mask near =
            around.in_range(at + stretch.offset.as<Floats>()) & (lane < stretch.end - place);
        const Ints tags = Ints::load(sorted.tags + place);
        const Ints codes = (tags & entry::slot_mask) | stretch.shift_code;
        const Mask has_no_type = tags < SortedAtoms::typed_tag;
        const Mask unmarked = Ints::load(marks + place) == 0;
        masked += store_kept(near & !unmarked, codes, masked);
        typed += store_kept(near & unmarked & !has_no_type, codes, typed);
        plain += store_kept(near & unmarked & has_no_type, codes, plain);
      }
    }
    masked_.count = static_cast<int>(masked - masked_.codes.data());
    typed_.count = static_cast<int>(typed - typed_.codes.data());
    plain_.count = static_cast<int>(plain - plain_.codes.data());
  }

  void write_list(const PairList list, const int* places, int cluster, int count) const {
    int* const entries = list.entries + Index{cluster} * list.capacity;
    int* const details = list.details + Index{cluster} * list.capacity;
    int* end = entries;
    for (const Part* part : {&masked_, &typed_, &plain_}) {
      end = std::copy_n(part->codes.data(), part->count, end);
    }
    for (int i = count; i % list_granule != 0; ++i) entries[i] = list.empty_slot(i);

    const int masked = masked_.count;
    const int typed = masked + typed_.count;
    for (int i = 0; i < masked; ++i) {
      const int code = masked_.codes[i];
      const int slot = code & entry::slot_mask;
      details[i] =
          detail_word::make(list.slot_types[slot], marks_[places[slot]] & 0xff, code, cluster);
    }
    const int* const codes = typed_.codes.data();
    for (int i = masked; i < typed; ++i)
      details[i] = list.slot_types[codes[i - masked] & entry::slot_mask];
    std::fill(details + typed, details + round_up(typed, lanes), 0);
    const int* members = list.slot_types + Index{cluster} * cluster_size;
    const auto untyped = static_cast<int>(std::count(members, members + cluster_size, 0));
    list.heads[cluster] = {masked, typed, count, cluster_size - untyped};
  }

  BlockCollector reached_;
  std::vector<int> marks_;   ///< by place
  std::vector<int> marked_;  ///< those places
  std::vector<Stretch<>> stretches_;
  alignas(64) Part masked_;
  Part typed_, plain_;
};

ListBuilder::ListBuilder(int slots) : room_(std::make_unique<Room>(slots)) {}
ListBuilder::ListBuilder(ListBuilder&&) noexcept = default;
ListBuilder::~ListBuilder() = default;

template <class Real>
void ListBuilder::build(const Search<Real>& search, Clock clock, Range clusters,
                        std::vector<int>& blocks) {
  for (int cluster = clusters.first; cluster < clusters.end; ++cluster) {
    room_->build(search, clock, cluster);
  }
  room_->reached().hand_over(blocks);
}

void ListBuilder::survey(const SortedAtoms& sorted, const Cell& cell, float radius, Range clusters,
                         std::vector<int>& blocks) {
  for (int cluster = clusters.first; cluster < clusters.end; ++cluster) {
    room_->survey(sorted, cell, radius, cluster);
  }
  room_->reached().hand_over(blocks);
}

template void ListBuilder::build(const Search<float>&, Clock, Range, std::vector<int>&);
template void ListBuilder::build(const Search<double>&, Clock, Range, std::vector<int>&);

}  // namespace lilliput::md
