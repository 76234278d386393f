#include "platforms/side_by_side.hpp"

#include <vector>

#include "platforms/machine.hpp"
#include "platforms/stream.hpp"

namespace lilliput {
namespace {

thread_local const Stream* own_stream = nullptr;
thread_local bool is_alone = false;

}  // namespace

struct SideBySide::Queues {
  std::vector<Stream> streams;
};

int SideBySide::most_workers() {
  return Kokkos::Profiling::profileLibraryLoaded() ? 1 : host_threads();
}

SideBySide::SideBySide(int workers) : queues_(std::make_unique<Queues>()) {
  if (workers > 1) queues_->streams.resize(workers);
}

SideBySide::~SideBySide() = default;

// OpenMP's threads, because they are bound to their cores already.
void SideBySide::run(int count, const std::function<void(int worker)>& work) const {
  if (queues_->streams.empty()) return work(0);
  const int device = device_in_use();
#pragma omp parallel for schedule(static, 1)
  for (int worker = 0; worker < count; ++worker) {
    use_device(device);
    own_stream = &queues_->streams[worker];
    const Alone alone;
    work(worker);
    own_stream = nullptr;
  }
}

Alone::Alone() { is_alone = true; }
Alone::~Alone() { is_alone = false; }

bool works_alone() { return is_alone; }

Exec own_queue() { return own_stream != nullptr ? own_stream->exec() : Exec(); }

}  // namespace lilliput
