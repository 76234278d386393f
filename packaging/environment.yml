# What building Lilliput for a host needs, on a machine without apt:
#   conda env create -f packaging/environment.yml && conda activate lilliput && ./quickstart test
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
  - random123
  - catch2=2.13
