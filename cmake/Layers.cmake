# A source file's suffix says how it is built:
#
#   x.cpp          plain C++ without Kokkos
#   x.device.cpp   Kokkos code for every back end
#   x.packs.cpp    the host traversal of a hot kernel: OpenMP only
#   x.blocks.cpp   its GPU traversal: CUDA and the emulator only

# Gives TARGET the sources below the folder that this back end uses.
function(lilliput_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.[ch]pp)
  if(LILLIPUT_BACK_END STREQUAL CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.packs\\.cpp$|^host/")
  elseif(LILLIPUT_BACK_END STREQUAL Emulator)
    list(FILTER sources EXCLUDE REGEX "\\.packs\\.cpp$|^cuda/")
  else()
    list(FILTER sources EXCLUDE REGEX "\\.blocks\\.cpp$|^cuda/")
  endif()
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PRIVATE lilliput_flags)

  list(FILTER sources INCLUDE REGEX "\\.(device|packs|blocks)\\.cpp$")
  if(sources)
    target_link_libraries(${target} PRIVATE lilliput_kokkos)
    if(LILLIPUT_BACK_END STREQUAL CUDA)
      set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
    endif()
  endif()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# Lets TARGET, and those that link it, include the folder by its path from the root. They see it through
# a link in a folder of its own, so that an include against the arrows fails to build.
function(lilliput_expose target scope folder)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
  set(view ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${folder} ${view}/${path} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${view}>)
endfunction()

# Makes the library lilliput_NAME of a folder.
function(lilliput_add_layer name folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder ${folder})
  add_library(lilliput_${name} STATIC)
  lilliput_add_sources(lilliput_${name} ${folder})
  lilliput_expose(lilliput_${name} PUBLIC ${folder})
endfunction()
