# `cmake --install` and CPack: the program, the libraries, their headers and find_package(Lilliput).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Lilliput)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/lilliput)

# Libraries from modules, Spack or the download cache stay within the installed program's reach.
set_target_properties(lilliput PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lilliput)

foreach(name flags kokkos platforms core rtm md io)
  set_target_properties(lilliput_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS lilliput_${name} EXPORT LilliputTargets INCLUDES DESTINATION ${header_folder})
endforeach()
install(DIRECTORY platforms core physics io DESTINATION ${header_folder} FILES_MATCHING PATTERN *.hpp)
install(EXPORT LilliputTargets NAMESPACE Lilliput:: DESTINATION ${config_folder})

# Debian's Kokkos exists only in the download cache, so the package takes it along.
if(LILLIPUT_KOKKOS_PREFIX)
  install(DIRECTORY ${LILLIPUT_KOKKOS_PREFIX}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/lilliput/kokkos
    USE_SOURCE_PERMISSIONS PATTERN .complete EXCLUDE)
endif()

configure_file(cmake/LilliputConfig.cmake.in LilliputConfig.cmake @ONLY)
write_basic_package_version_file(LilliputConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Libraries.cmake cmake/Cuda.cmake ${PROJECT_BINARY_DIR}/LilliputConfig.cmake
  ${PROJECT_BINARY_DIR}/LilliputConfigVersion.cmake DESTINATION ${config_folder})
install(FILES README.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME lilliput)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Seismic reverse time migration and molecular dynamics")
set(CPACK_PACKAGE_CONTACT "The Lilliput authors")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
