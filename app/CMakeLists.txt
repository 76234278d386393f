find_package(CLI11 REQUIRED)

add_executable(lilliput)
lilliput_add_sources(lilliput ${CMAKE_CURRENT_SOURCE_DIR})
lilliput_expose(lilliput PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lilliput PRIVATE lilliput_io lilliput_cpu_guard CLI11::CLI11)
