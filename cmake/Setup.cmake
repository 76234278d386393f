# Runs a script of ci/setup/, and keeps the path that it prints in the cache variable RESULT.
function(run_setup result script)
  execute_process(COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../ci/setup/${script} ${ARGN}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} ${path} CACHE PATH "From ci/setup/${script}" FORCE)
endfunction()
