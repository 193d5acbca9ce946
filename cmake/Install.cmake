# Installing and packaging. The tools find everything else from their own path, so the folders are
# always bin, include and lib.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/YokeTargets.cmake)
  yk_check_compilers(fault)
  if(fault)
    message(FATAL_ERROR "${fault}")
  endif()
  yk_add_targets(${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  # Ninja compiles without waiting for libraries to be linked, but it does wait for a custom target.
  add_custom_target(yk-pass-linked)
  add_dependencies(yk-pass-linked yk-pass)
  add_dependencies(Yoke::Jit yk yk-pass-linked)
  add_dependencies(Yoke::StaticJit yk-static yk-pass-linked)
  return()
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(YokeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/yoke.pc.in yoke.pc @ONLY)

install(TARGETS yk yk-static yk-pass LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
foreach(tool yk-cc yk-c++ yk-config yk-report)
  install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${tool} DESTINATION bin)
endforeach()
install(DIRECTORY runtime/include/ DESTINATION include/yoke)
install(FILES ykconfig/yk-compile.cfg ykconfig/yk-link.cfg ykconfig/yk-static.cfg DESTINATION lib)
install(FILES cmake/YokeConfig.cmake cmake/YokeTargets.cmake
  ${PROJECT_BINARY_DIR}/YokeConfigVersion.cmake DESTINATION lib/cmake/Yoke)
install(FILES ${PROJECT_BINARY_DIR}/yoke.pc DESTINATION lib/pkgconfig)
install(DIRECTORY docs DESTINATION share/doc/yoke)
install(DIRECTORY examples/tutorial DESTINATION share/doc/yoke/examples
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/yoke RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME yoke)
set(CPACK_PACKAGE_CONTACT "The Yoke authors")
set(CPACK_PACKAGE_DESCRIPTION "Yoke turns an interpreter into a virtual machine with a tracing JIT.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, clang-22, llvm-22, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libzydis-dev) # To link the runtime statically.
include(CPack)
