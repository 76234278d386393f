# Sets `cpu_flags` for little-endian POWER, and refuses a toolchain that gives another ABI.
set(cpu_flags -mcpu=${LILLIPUT_CPU} -mabi=elfv2 -mlittle-endian -mcmodel=medium)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  list(APPEND cpu_flags -Wno-deprecated-altivec-src-compat)  # packs compare lane by lane
endif()

# Asked without our flags too: the toolchain's own libraries follow its defaults.
include(CheckCXXSourceCompiles)
set(is_elfv2 "
  #if _CALL_ELF != 2 || !defined(__LITTLE_ENDIAN__) || defined(__CMODEL_LARGE__)
  #error
  #endif
  int main() {}")
check_cxx_source_compiles("${is_elfv2}" LILLIPUT_DEFAULTS_TO_ELFV2)
list(JOIN cpu_flags " " CMAKE_REQUIRED_FLAGS)
check_cxx_source_compiles("${is_elfv2}" LILLIPUT_TAKES_POWER_FLAGS)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT LILLIPUT_DEFAULTS_TO_ELFV2 OR NOT LILLIPUT_TAKES_POWER_FLAGS)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} does not give little-endian ELFv2 code for "
    "${LILLIPUT_CPU} in the medium code model. Use GCC or Clang for powerpc64le-linux-gnu, and take "
    "-mabi, -mbig-endian and -mcmodel out of CXXFLAGS.")
endif()
