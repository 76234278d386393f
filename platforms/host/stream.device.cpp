#include "platforms/stream.hpp"

#include <cstring>
#include <utility>

#include "platforms/host_threads.hpp"

namespace lilliput {

Stream::Stream(Priority /*priority*/) {}

void copy_bytes(const Exec& /*exec*/, void* to, const void* from, std::size_t size) {
  constexpr std::size_t worth_sharing = std::size_t{1} << 18;
  const auto copy_run = [=](Index first, Index end) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                end - first);
  };
  if (size > worth_sharing) {
    share_among_threads("platforms::stream::copy", static_cast<Index>(size), copy_run);
  } else if (size > 0) {
    copy_run(0, static_cast<Index>(size));
  }
}

Event::Event() = default;
void Event::record(const Exec& /*exec*/) const {}
void Event::hold(const Exec& /*exec*/) const {}
void Event::wait() const {}
bool Event::reached() const { return true; }

Graph::Graph(const Exec& /*exec*/, std::function<void()> launches) : replay_(std::move(launches)) {}

}  // namespace lilliput
