cmake_minimum_required(VERSION 3.24)
project(Lilliput VERSION 0.1.0 LANGUAGES C CXX)

set(LILLIPUT_BACK_END OpenMP CACHE STRING "Where kernels run: OpenMP, CUDA or Emulator")
# A GPU job is often built on a login node, and gains nothing from that node's newest instructions.
set(default_cpu native)
if(LILLIPUT_BACK_END STREQUAL CUDA AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(default_cpu x86-64-v3)
endif()
set(LILLIPUT_CPU ${default_cpu} CACHE STRING "The CPU to build for, as -march or -mcpu names it")
option(LILLIPUT_SCALAR "Use one lane, and keep the compiler from vectorising" OFF)
set(LILLIPUT_SANITIZE "" CACHE STRING "The sanitizers to build with, as -fsanitize lists them")
option(LILLIPUT_FUZZ "Build the parsers' libFuzzer targets; needs Clang" OFF)
option(LILLIPUT_WERROR "Treat warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Kokkos.cmake)
include(cmake/Layers.cmake)

# app -> io -> physics -> core -> platforms
add_subdirectory(platforms)
add_subdirectory(core)
add_subdirectory(physics)
add_subdirectory(io)
add_subdirectory(app)

include(cmake/Package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
