// The processes of an MPI job. A program started without a launcher is rank 0 of 1, and is spared
// MPI's start-up. Only the thread that called `start` may communicate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace lilliput::ranks {

void start();
void finish();

/// Ends every rank with this exit status.
[[noreturn]] void abort(int status);

int index();
int count();
/// Among the ranks of this node.
int local_index();

// Every rank must make each of these calls, in the same order.
void barrier();
void broadcast(void* bytes, std::size_t size, int root = 0);
/// Leaves on every rank the sums over all. Integers, so that the order of adding does not matter.
void sum(std::int64_t* values, std::size_t size);
std::int64_t smallest(std::int64_t value);

std::string library_version();

}  // namespace lilliput::ranks
