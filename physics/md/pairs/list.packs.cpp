#include <algorithm>
#include <vector>

#include "physics/md/device/private_sums.hpp"
#include "physics/md/pairs/neighbourhood.hpp"

namespace lilliput::md {
namespace {

/// One thread's work space.
class ListBuilder {
 public:
  template <class Real>
  void build(const Search<Real>& search, Clock clock, int cluster) {
    const PairList& list = search.list;
    marks_.resize(list.slot_count());
    find_neighbours(search.sorted, {search.sorted, clock.control->cell, search.radius, cluster});
    if (count_ > list.capacity) {
      list.heads[cluster] = {};
      report_overflow(clock, count_);
      return;
    }
    for_each_mark(search, cluster, [&](int slot, int bits) { marks_[slot] |= bits; });
    write_list(list, cluster);
    for_each_mark(search, cluster, [&](int slot, int /*bits*/) { marks_[slot] = 0; });
  }

 private:
  static constexpr int own_mark = 1 << cluster_size;

  /// The bits of the members that exclude each slot, and a mark on the members themselves.
  template <class Real, class Mark>
  static void for_each_mark(const Search<Real>& search, int cluster, const Mark& mark) {
    const auto [starts, partners] = search.exclusions;
    for (int member = 0; member < cluster_size; ++member) {
      const int atom = search.list.slot_atoms[cluster * cluster_size + member];
      mark(cluster * cluster_size + member, own_mark);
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
          candidates += max(stretch.end - stretch.begin, 0);
        }
      }
    }
    for (std::vector<int>* part : {&typed_, &plain_}) {
      part->resize(std::max(part->size(), candidates + lanes));
    }
    test_candidates(sorted, around);
  }

  LILLIPUT_HOT_LOOP void test_candidates(const SortedAtoms sorted, const Neighbourhood& around) {
    const Ints lane = Ints::generate([](int i) { return i; });
    int* typed = typed_.data();
    int* plain = plain_.data();
    for (const Stretch stretch : stretches_) {
      for (int place = stretch.begin; place < stretch.end; place += lanes) {
        const Vec3<Floats> at{Floats::load(sorted.x + place), Floats::load(sorted.y + place),
                              Floats::load(sorted.z + place)};
        const Mask near =
            around.in_range(at + stretch.offset.as<Floats>()) & (lane < stretch.end - place);
        const Ints tags = Ints::load(sorted.tags + place);
        const Ints codes = (tags & entry::slot_mask) | stretch.shift_code;
        const Mask has_no_type = tags < SortedAtoms::typed_tag;
        typed += store_kept(near & !has_no_type, codes, typed);
        plain += store_kept(near & has_no_type, codes, plain);
      }
    }
    typed_count_ = static_cast<int>(typed - typed_.data());
    count_ = typed_count_ + static_cast<int>(plain - plain_.data());
  }

  /// Moves the marked codes to `masked`, and closes up the rest. Gives how many are left.
  int extract_marked(int* codes, int count, int*& masked) const {
    const std::uint16_t* marks = marks_.data();
    int* kept = codes;
    int* out = masked;
    for (int i = 0; i < count; ++i) {
      const int code = codes[i];
      const bool marked = marks[code & entry::slot_mask] != 0;
      *out = *kept = code;
      out += static_cast<int>(marked);
      kept += static_cast<int>(!marked);
    }
    masked = out;
    return static_cast<int>(kept - codes);
  }

  void write_list(const PairList& list, int cluster) {
    int* const entries = list.entries + Index{cluster} * list.capacity;
    int* const details = list.details + Index{cluster} * list.capacity;
    int* end = entries;
    const int typed = extract_marked(typed_.data(), typed_count_, end);
    const int plain = extract_marked(plain_.data(), count_ - typed_count_, end);
    const int masked = static_cast<int>(end - entries);
    std::copy_n(plain_.data(), plain, std::copy_n(typed_.data(), typed, end));
    for (int i = count_; i % list_granule != 0; ++i) entries[i] = list.empty_slot(i);

    for (int i = 0; i < masked; ++i) {
      const int slot = entries[i] & entry::slot_mask;
      details[i] =
          detail_word::make(list.slot_types[slot], marks_[slot] % own_mark, entries[i], cluster);
    }
    for (int i = masked; i < round_up(masked + typed, list_granule); ++i) {
      details[i] = list.slot_types[entries[i] & entry::slot_mask];
    }
    const int* members = list.slot_types + Index{cluster} * cluster_size;
    const auto untyped = static_cast<int>(std::count(members, members + cluster_size, 0));
    list.heads[cluster] = {masked, masked + typed, count_, cluster_size - untyped};
  }

  std::vector<std::uint16_t> marks_;  ///< by slot
  std::vector<Stretch> stretches_;
  std::vector<int> typed_, plain_;
  alignas(64) int typed_count_ = 0;
  int count_ = 0;
};

}  // namespace

template <class Real>
void build_lists(const Exec& exec, const Search<Real>& search, Clock clock, std::any& scratch) {
  if (!clock.search_is_due()) return;
  const int workers = worker_count();
  const int clusters = clock.control->cluster_count;
  auto& builders = kept_in<std::vector<ListBuilder>>(scratch, workers);
  for_each(exec, "md::list::build", workers, [&](int worker) {
    const int end = share_start(clusters, worker + 1, workers);
    for (int cluster = share_start(clusters, worker, workers); cluster < end; ++cluster) {
      builders[worker].build(search, clock, cluster);
    }
  });
}

template void build_lists(const Exec&, const Search<float>&, Clock, std::any&);
template void build_lists(const Exec&, const Search<double>&, Clock, std::any&);

}  // namespace lilliput::md
