foreach(workload rtm md)
  lilliput_add_layer(${workload} ${workload})
  target_link_libraries(lilliput_${workload} PUBLIC lilliput_core)
endforeach()
