#include "io/amber/netcdf_header.hpp"

#include <array>
#include <cstdint>

#include "platforms/byte_order.hpp"

namespace lilliput::io::amber {
namespace {

/// Steps through the grammar of the NetCDF User's Guide, "File Format Specifications".
class HeaderWalk {
 public:
  HeaderWalk(std::string_view after_magic, int version)
      : rest_(after_magic),
        count_bytes_(version == 5 ? 8 : 4),
        offset_bytes_(version == 1 ? 4 : 8) {}

  bool fits() {
    count();                 // of records
    list([&] { count(); });  // dimensions, with their lengths
    attributes();
    list([&] {                      // variables
      skip(count(), count_bytes_);  // their dimensions
      attributes();
      value_bytes();
      skip(1, count_bytes_ + offset_bytes_);  // their size and place
    });
    return fits_;
  }

 private:
  /// Items are padded to a multiple of four bytes.
  void skip(std::uint64_t items, std::size_t item_bytes) {
    fits_ = fits_ && items <= rest_.size() && (items * item_bytes + 3) / 4 * 4 <= rest_.size();
    if (fits_) rest_.remove_prefix((items * item_bytes + 3) / 4 * 4);
  }

  template <class Unsigned>
  std::uint64_t number() {
    const char* const bytes = rest_.data();
    skip(1, sizeof(Unsigned));
    return fits_ ? decode<Unsigned>(bytes, ByteOrder::big) : 0;
  }

  std::uint64_t count() {
    return count_bytes_ == 8 ? number<std::uint64_t>() : number<std::uint32_t>();
  }

  std::size_t value_bytes() {
    constexpr std::array<std::size_t, 11> of_type{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const std::uint64_t type = number<std::uint32_t>() - 1;
    fits_ = fits_ && type < of_type.size();
    return fits_ ? of_type[type] : 0;
  }

  /// A tag, a count, and that many items that start with a name.
  template <class AfterName>
  void list(AfterName after_name) {
    constexpr std::uint64_t longest_name = 256;
    number<std::uint32_t>();
    for (std::uint64_t left = count(); left > 0 && fits_; --left) {
      const std::uint64_t length = count();
      fits_ = fits_ && length > 0 && length <= longest_name;
      skip(length, 1);
      after_name();
    }
  }

  void attributes() {
    list([&] {
      const std::size_t each = value_bytes();
      skip(count(), each);
    });
  }

  std::string_view rest_;
  std::size_t count_bytes_, offset_bytes_;
  bool fits_ = true;
};

}  // namespace

bool is_damaged_netcdf_header(std::string_view bytes) {
  return bytes.size() > 3 && bytes.substr(0, 3) == "CDF" &&
         !HeaderWalk(bytes.substr(4), bytes[3]).fits();
}

}  // namespace lilliput::io::amber
