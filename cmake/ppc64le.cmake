# The toolchain of the POWER presets: the node's own on POWER, and elsewhere Debian's cross compiler,
# with a sysroot from ci/setup/sysroot and QEMU to run the tests.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LILLIPUT_CLANG LILLIPUT_SYSROOT)
if(LILLIPUT_CLANG)
  set(CMAKE_C_COMPILER clang-${LILLIPUT_CLANG})
  set(CMAKE_CXX_COMPILER clang++-${LILLIPUT_CLANG})
endif()
if(CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL ppc64le)
  return()
endif()

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ppc64le)
set(triplet powerpc64le-linux-gnu)
if(LILLIPUT_CLANG)
  set(CMAKE_C_COMPILER_TARGET ${triplet})
  set(CMAKE_CXX_COMPILER_TARGET ${triplet})
elseif(NOT CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER ${triplet}-gcc)
  set(CMAKE_CXX_COMPILER ${triplet}-g++)
endif()

if(NOT LILLIPUT_SYSROOT)
  include(${CMAKE_CURRENT_LIST_DIR}/Setup.cmake)
  run_setup(LILLIPUT_SYSROOT sysroot)
  run_setup(LILLIPUT_QEMU qemu)
endif()
set(CMAKE_SYSROOT ${LILLIPUT_SYSROOT})
if(LILLIPUT_CLANG)  # its OpenMP runtime is the sysroot's
  set(llvm ${CMAKE_SYSROOT}/usr/lib/llvm-${LILLIPUT_CLANG}/lib)
  set(CMAKE_CXX_FLAGS_INIT "-idirafter ${llvm}/clang/${LILLIPUT_CLANG}/include")
  set(CMAKE_EXE_LINKER_FLAGS_INIT -L${llvm})
endif()
set(CMAKE_CUDA_FLAGS_INIT -Xcompiler=--sysroot=${CMAKE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/${triplet}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)

# This machine's compiler wrappers would name its own libraries.
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(CMAKE_LIBRARY_PATH /usr/lib/${triplet}/openmpi/lib)
set(HDF5_C_COMPILER_EXECUTABLE "" CACHE FILEPATH "")

set(CMAKE_CROSSCOMPILING_EMULATOR ${LILLIPUT_QEMU}/qemu-ppc64le -cpu ${LILLIPUT_CPU} -L ${CMAKE_SYSROOT})
