// The hardware threads that this process may run on.
#pragma once

#include <string>
#include <vector>

namespace lilliput {

/// By the kernel's numbers, ordered so that the threads of one core stand together.
std::vector<int> allowed_cpus();

/// Binds the calling thread, and those that it starts later.
void bind_to_cpus(const std::vector<int>& cpus);

/// A thread's share of its core's second-level cache: with SMT, up to eight threads divide it.
int own_cache_bytes();

void set_host_threads(int threads);
std::string node_name();

}  // namespace lilliput
