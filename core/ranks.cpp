#include "core/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "core/mpi.hpp"
#include "core/timetable.hpp"

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

namespace lilliput::ranks {
namespace {

struct World {
  bool started = false;
  int index = 0, count = 1;
  MPI_Comm endings = MPI_COMM_NULL;  ///< apart from all other traffic, which a failure leaves stuck
} world;

void print(const std::string& message) {
  if (!message.empty()) fmt::print(stderr, "{}\n", message);
}

/// Sleeps between looks, so that an idle rank leaves its core to the others.
bool completes_within(MPI_Request& request, double seconds) {
  const Stopwatch clock;
  int done = 0;
  while (MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0 && clock.seconds() < seconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return done != 0;
}

}  // namespace

bool under_launcher() {
  // mpirun; srun and jsrun through PMIx; srun through PMI-2.
  constexpr std::array marks{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::any_of(marks.begin(), marks.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

void start() {
  if (!under_launcher()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  world.started = true;
  MPI_Comm_rank(MPI_COMM_WORLD, &world.index);
  MPI_Comm_size(MPI_COMM_WORLD, &world.count);
  MPI_Comm_dup(MPI_COMM_WORLD, &world.endings);
}

void finish() {
  if (world.started) MPI_Finalize();
  world.started = false;
}

int index() { return world.index; }
int count() { return world.count; }

int agree_on_ending(int status, const std::string& message, bool has_failed) {
  // The pair that MPI_MAXLOC wants: a failure outranks a stop, and the first rank wins a tie.
  constexpr int failure = 256;
  struct {
    int weight, rank;
  } worst{status + (has_failed ? failure : 0), world.index};

  if (world.count > 1) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &worst, 1, MPI_2INT, MPI_MAXLOC, world.endings, &request);
    // Staggered, so that of the ranks that fail together one speaks and ends the rest.
    const double patience =
        has_failed ? 1 + std::min(1.5 * world.index, 3 + 0.02 * world.index) : 1e300;
    if (!completes_within(request, patience)) {
      print(message);
      MPI_Abort(MPI_COMM_WORLD, status);
    }
  }
  if (worst.rank == world.index) print(message);
  if (world.count > 1) MPI_Barrier(world.endings);
  return worst.weight % failure;
}

bool reach_gpu_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT)
  const char* wish = std::getenv("LILLIPUT_CUDA_AWARE_MPI");
  return (wish == nullptr || std::string_view(wish) != "0") && MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace lilliput::ranks
