# One libFuzzer program for each parser: fuzz_NAME, from NAME.cpp. ci/fuzz runs them.
target_compile_options(lilliput_io PRIVATE -fsanitize=fuzzer-no-link)

foreach(name coordinates mask mdin prmtop segy)
  add_executable(fuzz_${name} ${name}.cpp harness.cpp)
  target_link_libraries(fuzz_${name} PRIVATE test_support lilliput_io lilliput_flags)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
