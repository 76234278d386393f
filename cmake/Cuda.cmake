# Turns on CMake's CUDA language to suit the Kokkos that was found. The installed package uses it too.
#
# Only the files that hold kernels go to nvcc, as CMake's CUDA language. Kokkos's compiler
# wrapper and the flags meant for it stay out, so the rest of the program is plain host code.
get_target_property(kokkos_flags Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
if(NOT CMAKE_CUDA_ARCHITECTURES AND kokkos_flags MATCHES "sm_([0-9]+)")
  set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1})
endif()
set_target_properties(Kokkos::kokkoscore PROPERTIES
  INTERFACE_COMPILE_OPTIONS "" INTERFACE_LINK_OPTIONS "" INTERFACE_COMPILE_FEATURES "")

set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
message(STATUS "Lilliput: CUDA ${CUDAToolkit_VERSION} for sm_${CMAKE_CUDA_ARCHITECTURES}")

set(CMAKE_CUDA_STANDARD 17)
if(Kokkos_VERSION VERSION_GREATER_EQUAL 5)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake knows it only from 3.25.2
endif()
set(CMAKE_CUDA_EXTENSIONS OFF)
