#include "platforms/side_by_side.hpp"

#include <vector>

#include "platforms/machine.hpp"
#include "platforms/spare_arrays.hpp"
#include "platforms/stream.hpp"

namespace lilliput {
namespace {

struct Desk {
  Stream stream;
  SpareArrays arrays;
};

thread_local Desk* own_desk = nullptr;
thread_local bool is_alone = false;

}  // namespace

struct SideBySide::Queues {
  std::vector<Desk> desks;
};

int SideBySide::most_workers() {
  return Kokkos::Profiling::profileLibraryLoaded() ? 1 : host_threads();
}

SideBySide::SideBySide(int workers) : queues_(std::make_unique<Queues>()) {
  if (workers > 1) queues_->desks.resize(workers);
}

SideBySide::~SideBySide() = default;

// OpenMP's threads, because they are bound to their cores already.
void SideBySide::run(int count, const std::function<void(int worker)>& work) const {
  if (queues_->desks.empty()) return work(0);
  const int device = device_in_use();
#pragma omp parallel for schedule(static, 1)
  for (int worker = 0; worker < count; ++worker) {
    use_device(device);
    own_desk = &queues_->desks[worker];
    const Alone alone;
    work(worker);
    own_desk = nullptr;
  }
}

Alone::Alone() { is_alone = true; }
Alone::~Alone() { is_alone = false; }

bool works_alone() { return is_alone; }

Exec own_queue() { return own_desk != nullptr ? own_desk->stream.exec() : Exec(); }

SpareArrays* SpareArrays::own() { return own_desk != nullptr ? &own_desk->arrays : nullptr; }

}  // namespace lilliput
