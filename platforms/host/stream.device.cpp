#include "platforms/stream.hpp"

#include <cstring>
#include <utility>

namespace lilliput {

Stream::Stream(Priority /*priority*/) {}

void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t size) {
  constexpr std::size_t piece = std::size_t{1} << 18;
  const auto copy_piece = [=](std::size_t i) {
    std::memcpy(static_cast<char*>(to) + i * piece, static_cast<const char*>(from) + i * piece,
                min(piece, size - i * piece));
  };
  if (size > piece) {
    Kokkos::parallel_for("platforms::stream::copy",
                         Kokkos::RangePolicy<Exec>(exec, 0, divide_up(size, piece)), copy_piece);
  } else if (size > 0) {
    copy_piece(0);
  }
}

Event::Event() = default;
void Event::record(const Exec& /*exec*/) const {}
void Event::hold(const Exec& /*exec*/) const {}
void Event::wait() const {}
bool Event::reached() const { return true; }

Graph::Graph(const Exec& /*exec*/, std::function<void()> launches) : replay_(std::move(launches)) {}

}  // namespace lilliput
