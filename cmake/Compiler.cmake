# The flags of the host compiler, as the target `lilliput_flags`.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(LILLIPUT_CCACHE ccache)
if(LILLIPUT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${LILLIPUT_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${LILLIPUT_CCACHE})
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)64")
  include(${CMAKE_CURRENT_LIST_DIR}/Power.cmake)
else()
  # AMD's SSE4a brings us nothing, and would keep the program off Intel nodes.
  set(cpu_flags -march=${LILLIPUT_CPU} -mno-sse4a)
endif()

# -Wno-psabi: packs never cross a library's interface, where their calling convention would matter.
set(host_flags -Wno-psabi -ffp-contract=fast -fno-math-errno)
set(warnings -Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND warnings -Wno-maybe-uninitialized)  # GCC raises it falsely for std::optional
else()
  list(APPEND warnings -Wno-deprecated-declarations)  # Clang raises it inside GCC 12's stable_sort
endif()
if(LILLIPUT_WERROR)
  list(APPEND warnings -Werror)
endif()
if(LILLIPUT_SCALAR)
  list(APPEND host_flags -DLILLIPUT_SCALAR -fno-tree-vectorize -fno-tree-slp-vectorize)
endif()
if(LILLIPUT_SANITIZE)
  set(sanitizers -fsanitize=${LILLIPUT_SANITIZE} -fno-sanitize-recover=all)
  list(APPEND host_flags ${sanitizers} -fno-omit-frame-pointer)
endif()

add_library(lilliput_flags INTERFACE)
target_compile_features(lilliput_flags INTERFACE cxx_std_17)
target_compile_options(lilliput_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:${cpu_flags};${host_flags};$<BUILD_INTERFACE:${warnings}>>")
target_link_options(lilliput_flags INTERFACE ${sanitizers})
