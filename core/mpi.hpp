// For the source files of core/ alone: no other layer calls MPI.
#pragma once

#define OMPI_SKIP_MPICXX  // the C interface is enough
#include <mpi.h>

#include "core/group.hpp"

namespace lilliput {

struct Group::Communicator {
  MPI_Comm handle;
};

}  // namespace lilliput
