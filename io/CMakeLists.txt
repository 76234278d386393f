lilliput_add_layer(io .)
target_link_libraries(lilliput_io PUBLIC
  lilliput_rtm lilliput_md HDF5::HDF5 PkgConfig::NetCDF PNG::PNG tomlplusplus::tomlplusplus)
