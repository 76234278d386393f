// One warp builds each list.
#include "physics/md/device/warp_sums.hpp"
#include "physics/md/pairs/neighbourhood.hpp"
#include "platforms/machine.hpp"

namespace lilliput::md {
namespace {

constexpr int warps_per_block = 4;

struct WarpMemory {
  /// A bit for each hash of the slots that may need a mask. A false hit costs only time.
  static constexpr int filter_words = 128;
  std::uint32_t filter[filter_words];

  // By stretch that is not empty.
  Row<float> images[warp::size];  ///< the offset, and the bits of the shift's code
  int ends[warp::size];           ///< among the candidates
  int offsets[warp::size];        ///< from a candidate's number to its place

  LILLIPUT_INLINE void mark(int slot) {
    atomic_or(&filter[slot / 32 % filter_words], 1U << slot % 32);
  }
  LILLIPUT_INLINE bool marked(unsigned slot) const {
    return (filter[slot / 32 % filter_words] >> slot % 32 & 1) != 0;
  }
};

struct BlockMemory {
  WarpMemory of[warps_per_block];
};

/// Masked entries go straight to the list. The others wait at the two ends of its details.
template <class Real>
class ListBuilder {
 public:
  LILLIPUT_INLINE ListBuilder(const Search<Real>& search, WarpMemory& memory, int cluster)
      : search_(search),
        memory_(memory),
        cluster_(cluster),
        entries_(search.list.entries + Index{cluster} * search.list.capacity),
        details_(search.list.details + Index{cluster} * search.list.capacity) {}

  LILLIPUT_INLINE void build(Clock clock) {
    const PairList& list = search_.list;
    mark_exclusions();
    find_neighbours({search_.sorted, clock.control->cell, search_.radius, cluster_});
    const int count = masked_ + typed_ + plain_;
    const int member_type = list.slot_types[cluster_ * cluster_size + warp::lane() % cluster_size];
    const int typed_members = count_bits(warp::ballot(member_type != 0) & 0xffU);
    if (count > list.capacity) {
      list.heads[cluster_] = {};
      report_overflow(clock, count);
      return;
    }
    if (warp::lane() == 0) list.heads[cluster_] = {masked_, masked_ + typed_, count, typed_members};
    close_up(count);
    write_details();
  }

 private:
  /// Four lanes share each member.
  LILLIPUT_INLINE void mark_exclusions() {
    const int lane = warp::lane();
    const int slot = cluster_ * cluster_size + lane / 4;
    const int atom = search_.list.slot_atoms[slot];
    first_partner_ = search_.exclusions.starts[atom];
    partners_end_ = search_.exclusions.starts[atom + 1];
    for (int word = lane; word < WarpMemory::filter_words; word += warp::size) {
      memory_.filter[word] = 0;
    }
    warp::sync();
    memory_.mark(slot);
    for (int i = first_partner_ + lane % 4; i < partners_end_; i += 4) {
      memory_.mark(slot_of_partner(i));
    }
  }

  /// The lanes take a tile of 8 x 4 columns at a time.
  LILLIPUT_INLINE void find_neighbours(const Neighbourhood& around) {
    for (int c = -1; c <= 1; ++c) {
      if (!around.reaches(c)) continue;
      const int last = around.last_row(c);
      for (int first = around.first_row(c); first <= last; first += 8) {
        const int y = first + warp::lane() / 4;
        const ColumnRow<> row = around.row(c, min(y, last));
        for (int x = row.first + warp::lane() % 4; warp::any(x <= row.last); x += 4) {
          test_stretches(around, y <= last && x <= row.last ? around.stretch(row, x) : Stretch<>{});
        }
      }
    }
  }

  /// Lays the lanes' stretches end to end, so that every lane has a candidate in every round.
  LILLIPUT_INLINE void test_stretches(const Neighbourhood& around, const Stretch<>& mine) {
    const int length = max(mine.end - mine.begin, 0);
    const int end = warp::running_sum(length);
    const int total = warp::shuffle(end, warp::size - 1);
    const int rank = count_bits(warp::ballot(length > 0) & warp::earlier_lanes());
    if (length > 0) {
      memory_.ends[rank] = end;
      memory_.offsets[rank] = mine.end - end;
      memory_.images[rank] = mine.offset.with(bit_cast<float>(mine.shift_code));
    }
    warp::sync();

    const SortedAtoms& sorted = search_.sorted;
    constexpr int batch = 3;
    int current = 0;
    for (int first = 0; first < total; first += batch * warp::size) {
      Vec3<float> at[batch];
      int tags[batch];
      int owners[batch];
      LILLIPUT_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int candidate = min(first + k * warp::size + warp::lane(), total - 1);
        while (candidate >= memory_.ends[current]) ++current;
        const int place = memory_.offsets[current] + candidate;
        owners[k] = current;
        tags[k] = sorted.tags[place];
        at[k] = {sorted.x[place], sorted.y[place], sorted.z[place]};
      }
      LILLIPUT_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int round = first + k * warp::size;
        if (round >= total) break;
        const Row<float> image = memory_.images[owners[k]];
        append(around.in_range(at[k] + xyz(image)) && round + warp::lane() < total, tags[k],
               bit_cast<int>(image.w));
      }
    }
    warp::sync();
  }

  LILLIPUT_INLINE void append(bool near, int tag, int shift_code) {
    const int slot = tag & entry::slot_mask;
    const bool masked = memory_.marked(slot);
    const bool typed = tag >= SortedAtoms::typed_tag;
    const std::uint32_t all = warp::ballot(near);
    const std::uint32_t masked_lanes = all & warp::ballot(masked);
    const std::uint32_t typed_lanes = all & ~masked_lanes & warp::ballot(typed);
    const std::uint32_t plain_lanes = all & ~masked_lanes & ~typed_lanes;
    const std::uint32_t alike = masked ? masked_lanes : typed ? typed_lanes : plain_lanes;
    const int position = (masked  ? masked_
                          : typed ? typed_
                                  : plain_) +
                         count_bits(alike & warp::earlier_lanes());
    const int capacity = search_.list.capacity;
    if (near && position < capacity) {
      (masked ? entries_ : details_)[masked || typed ? position : capacity - 1 - position] =
          slot | shift_code;
    }
    masked_ += count_bits(masked_lanes);
    typed_ += count_bits(typed_lanes);
    plain_ += count_bits(plain_lanes);
  }

  LILLIPUT_INLINE void close_up(int count) {
    const PairList& list = search_.list;
    const int end = round_up(count, list_granule);
    copy_strided(
        masked_ + warp::lane(), end, warp::size,
        [&](int i) {
          const int rank = i - masked_;
          return details_[rank < typed_ ? rank : list.capacity - 1 - (rank - typed_)];
        },
        [&](int i, int code) { entries_[i] = i < count ? code : list.empty_slot(i); });
    warp::sync();
  }

  /// The lanes take turns to offer an excluded slot, each with the bit of its member.
  LILLIPUT_INLINE int members_excluding(int slot) const {
    int members = 0;
    for (int i = first_partner_ + warp::lane() % 4; warp::any(i < partners_end_); i += 4) {
      const int offer = i < partners_end_ ? slot_of_partner(i) : -1;
      LILLIPUT_UNROLL
      for (int lane = 0; lane < warp::size; ++lane) {
        members |= warp::shuffle(offer, lane) == slot ? 1 << lane / 4 : 0;
      }
    }
    return members;
  }

  LILLIPUT_INLINE int slot_of_partner(int i) const {
    return search_.atoms.anchors[search_.exclusions.partners[i]].slot;
  }

  LILLIPUT_INLINE void write_details() {
    const PairList& list = search_.list;
    const int masked_end = round_up(masked_, warp::size);
    copy_strided(
        masked_end + warp::lane(), round_up(masked_ + typed_, warp::size), warp::size,
        [&](int i) { return list.slot_types[entries_[i] & entry::slot_mask]; },
        [&](int i, int type) { details_[i] = type; });
    for (int i = warp::lane(); i < masked_end; i += warp::size) {
      const int code = entries_[i];
      const int slot = code & entry::slot_mask;
      const int type = list.slot_types[slot];
      details_[i] = detail_word::make(type, members_excluding(slot), code, cluster_);
    }
  }

  const Search<Real>& search_;
  WarpMemory& memory_;
  int cluster_;
  int* entries_;
  int* details_;
  int first_partner_ = 0, partners_end_ = 0;
  int masked_ = 0, typed_ = 0, plain_ = 0;
};

}  // namespace

template <class Real>
void build_lists(const Exec& exec, const Search<Real>& search, Clock clock) {
  // Few enough blocks to skip quickly when the search is not due.
  const int blocks =
      min(divide_up(search.list.cluster_limit, warps_per_block), 18 * parallel_units());
  for_each_block<warps_per_block * warp::size, 6, BlockMemory>(
      exec, "md::list::build", blocks, KOKKOS_LAMBDA(Block block, BlockMemory & memory) {
        if (!clock.search_is_due()) return;
        const ClusterShare share = search.list.share;
        for (int cluster =
                 share.first(*clock.control) + block.index * warps_per_block + block.warp();
             cluster < share.end(*clock.control); cluster += blocks * warps_per_block) {
          ListBuilder<Real>(search, memory.of[block.warp()], cluster).build(clock);
        }
      });
}

template void build_lists(const Exec&, const Search<float>&, Clock);
template void build_lists(const Exec&, const Search<double>&, Clock);

}  // namespace lilliput::md
