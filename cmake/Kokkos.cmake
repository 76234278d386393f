# Finds Kokkos, or builds Debian's, and gives it as the target `lilliput_kokkos`.
#
# For CUDA, only the files that hold kernels go to nvcc, as CMake's CUDA language. Kokkos's compiler
# wrapper and the flags meant for it stay out, so the rest of the program is plain host code.
option(LILLIPUT_DEBIAN_KOKKOS "Build Debian's Kokkos even if another can be found" OFF)

include(${CMAKE_CURRENT_LIST_DIR}/Setup.cmake)

# Debian's Kokkos needs CUDA 11, which needs GCC 11 or older.
function(use_debian_cuda)
  set(architecture amd64)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL ppc64le)
    set(architecture ppc64el)
  endif()
  find_program(CMAKE_CUDA_HOST_COMPILER ${CMAKE_LIBRARY_ARCHITECTURE}-g++-11 REQUIRED)
  run_setup(CMAKE_CUDA_COMPILER cuda ${architecture})
endfunction()

# The first GPU's compute capability; Ampere's where there is none, or one too new for CUDA 11.8, whose
# PTX the driver then compiles.
function(detect_gpu)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listed ERROR_QUIET)
  set(sm 80)
  if(listed MATCHES "^([6-9])\\.([0-9])")
    set(sm ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${sm} CACHE STRING "The GPU's compute capability")
endfunction()

function(build_debian_kokkos)
  if(LILLIPUT_BACK_END STREQUAL CUDA)
    use_debian_cuda()
    detect_gpu()
    run_setup(LILLIPUT_KOKKOS_PREFIX kokkos
      ${CMAKE_CUDA_HOST_COMPILER} ${CMAKE_CUDA_COMPILER} ${CMAKE_CUDA_ARCHITECTURES})
  else()
    if(CMAKE_CXX_COMPILER_TARGET)
      set(ENV{CXXFLAGS} "--target=${CMAKE_CXX_COMPILER_TARGET} ${CMAKE_CXX_FLAGS}")
      set(ENV{LDFLAGS} "${CMAKE_EXE_LINKER_FLAGS}")
    endif()
    run_setup(LILLIPUT_KOKKOS_PREFIX kokkos ${CMAKE_CXX_COMPILER})
  endif()
  set(Kokkos_DIR ${LILLIPUT_KOKKOS_PREFIX}/lib/cmake/Kokkos CACHE PATH "" FORCE)
endfunction()

if(NOT LILLIPUT_DEBIAN_KOKKOS)
  find_package(Kokkos QUIET OPTIONAL_COMPONENTS separable_compilation)
endif()
if(NOT Kokkos_FOUND)
  build_debian_kokkos()
  find_package(Kokkos REQUIRED OPTIONAL_COMPONENTS separable_compilation)
endif()
message(STATUS "Lilliput: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")

set(needed_device OPENMP)
if(LILLIPUT_BACK_END STREQUAL CUDA)
  set(needed_device CUDA)
endif()
if(NOT needed_device IN_LIST Kokkos_DEVICES OR
   (CUDA IN_LIST Kokkos_DEVICES AND NOT needed_device STREQUAL CUDA))
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} runs on ${Kokkos_DEVICES}, but this preset needs "
    "one whose default is ${needed_device}. Name another with -DKokkos_ROOT=PREFIX, or have Debian's "
    "built with -DLILLIPUT_DEBIAN_KOKKOS=ON.")
endif()

add_library(lilliput_kokkos INTERFACE)
target_link_libraries(lilliput_kokkos INTERFACE Kokkos::kokkos OpenMP::OpenMP_CXX)

if(LILLIPUT_BACK_END STREQUAL CUDA)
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
  set(nvcc_flags --extended-lambda --expt-relaxed-constexpr --ftz=true
    -Xcompiler=-fopenmp,-Wall,-Wno-unknown-pragmas,-fno-math-errno
    -DFMT_USE_CONSTEXPR=1 -DFMT_CONSTEVAL=)  # fmt 9 needs both under nvcc in C++20
  if(LILLIPUT_WERROR)
    list(APPEND nvcc_flags --Werror=all-warnings)
  endif()
  target_compile_options(lilliput_kokkos INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
  target_link_libraries(lilliput_kokkos INTERFACE CUDA::cudart)
endif()
