lilliput_add_layer(core .)
target_link_libraries(lilliput_core
  PUBLIC lilliput_platforms fmt::fmt Random123 Threads::Threads
  PRIVATE MPI::MPI_C)
set_source_files_properties(runtime.device.cpp PROPERTIES COMPILE_DEFINITIONS
  "LILLIPUT_VERSION=\"${PROJECT_VERSION}\";LILLIPUT_BACK_END=\"${LILLIPUT_BACK_END}\"")
