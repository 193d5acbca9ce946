# The tools are scripts over clang configuration files, which hold the flags.
set(YK_DRIVER clang)
configure_file(yk-cc.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-cc @ONLY)
set(YK_DRIVER clang++)
configure_file(yk-cc.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-c++ @ONLY)
configure_file(yk-config.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-config @ONLY)
foreach(flags yk-compile.cfg yk-link.cfg yk-static.cfg)
  configure_file(${flags} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${flags} COPYONLY)
endforeach()
