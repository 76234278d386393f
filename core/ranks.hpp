// The processes of an MPI job. A program started without a launcher is rank 0 of 1, and is spared
// MPI's start-up. Only the thread that called `start` may communicate; Group does that.
#pragma once

#include <string>

namespace lilliput::ranks {

void start();
void finish();

bool under_launcher();
int index();
int count();

/// Every rank calls this once, when its work has ended with `status` and perhaps a message for
/// standard error. Prints one of the messages and gives the job's status. A rank that has failed
/// waits only briefly for the others, which may be waiting for it: then it ends them all.
int agree_on_ending(int status, const std::string& message, bool has_failed);

/// Whether MPI can send from and to a GPU's memory. LILLIPUT_CUDA_AWARE_MPI=0 makes it say no.
bool reach_gpu_memory();

std::string library_version();

}  // namespace lilliput::ranks
