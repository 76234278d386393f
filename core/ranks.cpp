#include "core/ranks.hpp"

#define OMPI_SKIP_MPICXX  // the C interface is enough
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace lilliput::ranks {
namespace {

struct World {
  bool started = false;
  int index = 0, count = 1, local_index = 0;
} world;

bool under_launcher() {
  // mpirun; srun and jsrun through PMIx; srun through PMI-2.
  constexpr std::array marks{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::any_of(marks.begin(), marks.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

/// MPI counts in `int`, and its reductions copy what they are given.
template <class T, class Call>
void in_pieces(T* values, std::size_t size, Call call) {
  constexpr std::size_t piece = std::size_t{1} << 24;
  for (std::size_t first = 0; world.count > 1 && first < size; first += piece) {
    call(values + first, static_cast<int>(std::min(piece, size - first)));
  }
}

}  // namespace

void start() {
  if (!under_launcher()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  world.started = true;
  MPI_Comm_rank(MPI_COMM_WORLD, &world.index);
  MPI_Comm_size(MPI_COMM_WORLD, &world.count);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &world.local_index);
  MPI_Comm_free(&node);
}

void finish() {
  if (world.started) MPI_Finalize();
  world.started = false;
}

void abort(int status) {
  if (world.started) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

int index() { return world.index; }
int count() { return world.count; }
int local_index() { return world.local_index; }

void barrier() {
  if (world.count > 1) MPI_Barrier(MPI_COMM_WORLD);
}

void broadcast(void* bytes, std::size_t size, int root) {
  in_pieces(static_cast<char*>(bytes), size, [&](char* first, int length) {
    MPI_Bcast(first, length, MPI_BYTE, root, MPI_COMM_WORLD);
  });
}

void sum(std::int64_t* values, std::size_t size) {
  in_pieces(values, size, [](std::int64_t* first, int length) {
    MPI_Allreduce(MPI_IN_PLACE, first, length, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  });
}

std::int64_t smallest(std::int64_t value) {
  if (world.count > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
  return value;
}

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace lilliput::ranks
