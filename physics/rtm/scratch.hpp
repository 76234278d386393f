// The disk, as the snapshot store sees it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lilliput::rtm {

/// One nameless file that vanishes with this object, created at the first write. Several threads
/// read and write at once, in ranges that do not overlap. A failure throws RunError.
class Scratch {
 public:
  /// Offsets, sizes and buffer addresses are all multiples of this, so that direct I/O can be used.
  static constexpr std::size_t alignment = 4096;

  virtual ~Scratch() = default;
  [[nodiscard]] virtual std::uint64_t free_bytes() const = 0;
  virtual void write(std::uint64_t offset, const std::byte* data, std::size_t size) = 0;
  virtual void read(std::uint64_t offset, std::byte* data, std::size_t size) = 0;
};

}  // namespace lilliput::rtm
