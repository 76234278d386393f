#include <algorithm>
#include <vector>

#include "physics/md/regions/kernels.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/pairs/neighbourhood.hpp"

namespace lilliput::md {

class ListBuilder::Room {
 public:
  explicit Room(int slots) : reached_(slots) {}

  BlockCollector& reached() { return reached_; }

  template <class Real>
  void build(const Search<Real>& search, Clock clock, int cluster) {
    const PairList& list = search.list;
    place_marks_.resize(list.slot_count());
    slot_marks_.resize(list.slot_count());
    for_each_mark(search, cluster, [&](int slot, int bits) {
      slot_marks_[slot] |= bits;
      place_marks_[search.sorted.slot_places[slot]] = 1;
    });
    prefetch_list(list, cluster);
    reached_.add(cluster * cluster_size, cluster * cluster_size);
    find_neighbours(search.sorted, {search.sorted, clock.control->cell, search.radius, cluster});
    const int count = masked_.count + typed_.count + plain_.count;
    if (count <= list.capacity) {
      write_list(list, cluster, count);
    } else {
      list.heads[cluster] = {};
      report_overflow(clock, count);
    }
    for_each_mark(search, cluster, [&](int slot, int /*bits*/) {
      slot_marks_[slot] = 0;
      place_marks_[search.sorted.slot_places[slot]] = 0;
    });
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
      __builtin_prefetch(list.entries + first + i, 1);
      if (i < typed_.count + 3 * line) __builtin_prefetch(list.details + first + i, 1);
    }
  }

  /// The bits of the members that exclude each slot, and a mark on the members themselves.
  template <class Real, class Mark>
  static void for_each_mark(const Search<Real>& search, int cluster, const Mark& mark) {
    const auto [starts, partners] = search.exclusions;
    for (int member = 0; member < cluster_size; ++member) {
      const int atom = search.list.slot_atoms[cluster * cluster_size + member];
      mark(cluster * cluster_size + member, 0);
      for (int i = starts[atom]; i < starts[atom + 1]; ++i) {
        mark(search.atoms.anchors[partners[i]].slot, 1 << member);
      }
    }
  }

  void find_neighbours(const SortedAtoms& sorted, const Neighbourhood& around) {
    stretches_.clear();
    std::size_t candidates = 0;
    for (int c = -1; c <= 1; ++c) {
      if (!around.reaches(c)) continue;
      for (int y = around.first_row(c), last = around.last_row(c); y <= last; ++y) {
        const ColumnRow row = around.row(c, y);
        for (int x = row.first; x <= row.last; ++x) {
          const Stretch& stretch = stretches_.emplace_back(around.stretch(row, x));
          if (stretch.end <= stretch.begin) continue;
          candidates += stretch.end - stretch.begin;
          reached_.add(stretch.begin, stretch.end - 1);
        }
      }
    }
    for (Part* part : {&masked_, &typed_, &plain_}) {
      if (part->codes.size() < candidates + lanes) part->codes.resize(candidates + lanes);
    }
    test_candidates(sorted, around);
  }

  LILLIPUT_HOT_LOOP void test_candidates(const SortedAtoms sorted, const Neighbourhood& around) {
    const Ints lane = Ints::generate([](int i) { return i; });
    const int* const marks = place_marks_.data();
    int* masked = masked_.codes.data();
    int* typed = typed_.codes.data();
    int* plain = plain_.codes.data();
    for (const Stretch stretch : stretches_) {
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

  void write_list(const PairList list, int cluster, int count) const {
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
      const int slot = entries[i] & entry::slot_mask;
      details[i] = detail_word::make(list.slot_types[slot], slot_marks_[slot], entries[i], cluster);
    }
    for (int i = masked; i < round_up(typed, lanes); ++i) {
      details[i] = list.slot_types[entries[i] & entry::slot_mask];
    }
    const int* members = list.slot_types + Index{cluster} * cluster_size;
    const auto untyped = static_cast<int>(std::count(members, members + cluster_size, 0));
    list.heads[cluster] = {masked, typed, count, cluster_size - untyped};
  }

  BlockCollector reached_;
  std::vector<std::uint8_t> slot_marks_;
  std::vector<int> place_marks_;
  std::vector<Stretch> stretches_;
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

template void ListBuilder::build(const Search<float>&, Clock, Range, std::vector<int>&);
template void ListBuilder::build(const Search<double>&, Clock, Range, std::vector<int>&);

}  // namespace lilliput::md
