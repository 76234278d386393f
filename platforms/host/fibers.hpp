// Runs the threads of one GPU block on one host thread, switching where they would wait for each
// other.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace lilliput::fibers {

inline constexpr int warp_size = 32;
using Offers = std::array<std::uint32_t, warp_size>;

/// Calls `body(thread)` for each thread. Aborts if a warp's lanes wait for different things.
void run_block(int threads, const std::function<void(int)>& body);

int current_thread();
void meet_block();

/// Waits for the warp's other lanes, and gives what each offered; zero for those that have
/// returned.
const Offers& meet_warp(std::uint32_t offer);

}  // namespace lilliput::fibers
