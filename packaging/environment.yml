# What building Lilliput for a host needs, on a machine without apt:
#   conda env create -f packaging/environment.yml && conda activate lilliput && ./quickstart test
# Random123, which is only headers, is not among these: pass -DRandom123_INCLUDE_DIR=ITS/include.
name: lilliput
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.24
  - ninja
  - pkg-config
  - kokkos
  - openmpi
  - hdf5
  - libnetcdf
  - fftw
  - libpng
  - zlib
  - fmt
  - cli11
  - tomlplusplus
  - catch2=2.13
