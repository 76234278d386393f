# Every library but Kokkos. ci/setup/common.sh lists their Debian packages.

# A conda environment on PATH, such as AmberTools', would lend an HDF5 that does not link with the
# system's other libraries. Its libraries count only if the compiler is its own too.
string(REPLACE ":" ";" program_folders "$ENV{PATH}")
foreach(folder IN LISTS program_folders)
  cmake_path(GET folder PARENT_PATH prefix)
  cmake_path(IS_PREFIX prefix "${CMAKE_CXX_COMPILER}" owns_compiler)
  if(EXISTS "${prefix}/conda-meta" AND NOT owns_compiler)
    list(APPEND CMAKE_IGNORE_PATH "${folder}")
    list(APPEND CMAKE_IGNORE_PREFIX_PATH "${prefix}")
  endif()
endforeach()

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(NetCDF REQUIRED IMPORTED_TARGET netcdf)

find_path(Random123_INCLUDE_DIR Random123/philox.h REQUIRED)
if(NOT TARGET Random123)
  add_library(Random123 INTERFACE IMPORTED)
  target_include_directories(Random123 INTERFACE ${Random123_INCLUDE_DIR})
  # It defines these for Clang on POWER, which has since made them macros.
  target_compile_options(Random123 INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-U__mulhwu;-U__mulhdu>")
endif()

unset(CMAKE_IGNORE_PREFIX_PATH)  # conda's Kokkos is welcome
