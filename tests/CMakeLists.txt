find_package(Catch2 2.13 REQUIRED)

# Optimising the test framework's own code would take longer than the tests do.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

add_library(test_support STATIC)
lilliput_add_sources(test_support ${CMAKE_CURRENT_SOURCE_DIR}/support)
lilliput_expose(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC lilliput_core Catch2::Catch2)
target_compile_definitions(test_support PUBLIC CATCH_CONFIG_FAST_COMPILE)

# Emulated CPUs and GPUs, and the sanitizers, leave out the tests tagged [long].
if(CMAKE_CROSSCOMPILING OR LILLIPUT_BACK_END STREQUAL Emulator OR LILLIPUT_SANITIZE)
  set(selection "~[long]~[.]")
elseif(NOT LILLIPUT_KOKKOS_PREFIX AND NOT LIBDL IN_LIST Kokkos_TPLS)
  set(selection "~[tools]~[.]")  # this Kokkos cannot load any
endif()

# One program for each layer: test_NAME, from the folder that mirrors the layer's.
function(lilliput_add_tests name folder library)
  add_executable(test_${name} $<TARGET_OBJECTS:lilliput_cpu_guard>)
  lilliput_add_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  target_link_libraries(test_${name} PRIVATE test_support ${library})
  add_test(NAME ${name} COMMAND test_${name} ${selection})
endfunction()

lilliput_add_tests(platforms platforms lilliput_platforms)
lilliput_add_tests(core core lilliput_core)
lilliput_add_tests(rtm physics/rtm lilliput_rtm)
lilliput_add_tests(md physics/md lilliput_md)
lilliput_add_tests(io io lilliput_io)
lilliput_add_tests(app app lilliput_io)
add_library(kernel_names MODULE tools/kernel_names.cpp)
set_target_properties(kernel_names PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(test_app lilliput kernel_names)

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
set_tests_properties(platforms core rtm md io app PROPERTIES ENVIRONMENT
  "LILLIPUT_TEST_EMULATOR=${emulator};LILLIPUT_TEST_DATA=${CMAKE_CURRENT_SOURCE_DIR}")

foreach(count 2 3 4)
  add_test(NAME ranks_${count} COMMAND mpirun --allow-run-as-root --oversubscribe --bind-to none
    -n ${count} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_core> "[ranks]")
  add_test(NAME split_shot_${count} COMMAND mpirun --allow-run-as-root --oversubscribe --bind-to none
    -x OMP_NUM_THREADS=1 -n ${count} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_rtm>
    "[ranks]${selection}")
  # Open MPI leaks memory of its own.
  set_tests_properties(ranks_${count} split_shot_${count} PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endforeach()

if(LILLIPUT_FUZZ)
  add_subdirectory(fuzz)
endif()

# TSan cannot see inside OpenMP's and Open MPI's libraries. It watches the threads that are ours: those of
# snapshots, checkpoints and output.
if(LILLIPUT_SANITIZE STREQUAL thread)
  get_directory_property(all_tests TESTS)
  set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1
    TSAN_OPTIONS=ignore_noninstrumented_modules=1:detect_deadlocks=0)
endif()
