cmake_minimum_required(VERSION 3.24)
project(LilliputExamples LANGUAGES CXX)
find_package(Lilliput 0.1 REQUIRED)
enable_testing()

foreach(name squares heat)
  add_executable(${name})
  lilliput_kernels(${name} ${name}.cpp)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_link_libraries(heat PRIVATE Lilliput::io)

add_executable(workloads workloads.cpp)
target_link_libraries(workloads PRIVATE Lilliput::rtm Lilliput::md Lilliput::flags)
add_test(NAME workloads COMMAND workloads)

add_test(NAME heat_on_two_ranks COMMAND mpirun --allow-run-as-root --oversubscribe -n 2
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:heat>)
