# Finds Kokkos, or builds Debian's, and gives it as the target `lilliput_kokkos`.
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

# The first GPU's compute capability, or an H100's where there is none. Kokkos runs on no other.
function(detect_gpu)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listed ERROR_QUIET)
  set(sm 90)
  if(listed MATCHES "^([0-9]+)\\.([0-9])")
    set(sm ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${sm} CACHE STRING "The GPU's compute capability")
  if(CMAKE_CUDA_ARCHITECTURES LESS 60 OR CMAKE_CUDA_ARCHITECTURES GREATER 90)
    message(FATAL_ERROR "With Debian's CUDA 11.8, Lilliput builds for sm_60 to sm_90, not for "
      "sm_${CMAKE_CUDA_ARCHITECTURES}. Name a Kokkos for this GPU with -DKokkos_ROOT=PREFIX.")
  endif()
endfunction()

function(build_debian_kokkos)
  if(LILLIPUT_BACK_END STREQUAL CUDA)
    detect_gpu()
    use_debian_cuda()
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
if(LILLIPUT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(lilliput_kokkos INTERFACE -Wno-pass-failed)  # checked loops stay scalar
endif()

if(LILLIPUT_BACK_END STREQUAL CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
  set(nvcc_flags --extended-lambda --expt-relaxed-constexpr --ftz=true
    -Xcompiler=-fopenmp,-Wall,-Wno-unknown-pragmas,-fno-math-errno
    -DFMT_USE_CONSTEXPR=1 -DFMT_CONSTEVAL=)  # fmt 9 needs both under nvcc in C++20
  if(LILLIPUT_WERROR)
    list(APPEND nvcc_flags $<BUILD_INTERFACE:--Werror=all-warnings>)
  endif()
  target_compile_options(lilliput_kokkos INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
  target_link_libraries(lilliput_kokkos INTERFACE CUDA::cudart)
endif()
