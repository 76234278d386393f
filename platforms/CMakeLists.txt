lilliput_add_layer(platforms .)
target_link_libraries(lilliput_platforms PRIVATE PkgConfig::FFTW)
if(LILLIPUT_BACK_END STREQUAL CUDA)
  target_link_libraries(lilliput_platforms PRIVATE CUDA::cufft ${CMAKE_DL_LIBS})
endif()

# Nothing refers to it, so programs link it as an object.
add_library(lilliput_cpu_guard OBJECT cpu_guard.c)
target_link_libraries(lilliput_cpu_guard PRIVATE lilliput_flags)
