// A Kokkos tool that prints the name of each kernel, once, to the standard error.
#include <cstdint>
#include <cstdio>
#include <set>
#include <string>

extern "C" void kokkosp_begin_parallel_for(const char* name, std::uint32_t /*device*/,
                                           std::uint64_t* /*launch*/) {
  thread_local std::set<std::string> seen;
  if (seen.insert(name).second) std::fprintf(stderr, "kernel %s\n", name);
}
