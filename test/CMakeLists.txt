find_program(YK_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} /usr/lib/llvm-22/bin NO_DEFAULT_PATH REQUIRED)
cmake_path(GET YK_LIT PARENT_PATH llvm_tools)

# To run one file: lit -v <build>/test/e2e/NAME.c
file(CONFIGURE OUTPUT lit.site.cfg.py @ONLY CONTENT [[
config.yk_build_dir = r"""@PROJECT_BINARY_DIR@"""
config.llvm_tools_dir = r"""@llvm_tools@"""
lit_config.load_config(config, r"""@CMAKE_CURRENT_SOURCE_DIR@/lit.cfg.py""")
]])

# A folder with lit tests in it is one CTest test, and a folder with a CMakeLists.txt adds its own.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
  if(folder MATCHES "^(e2e|opt|pass|x64)$")
    add_test(NAME lit.${folder} COMMAND ${YK_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    set_tests_properties(lit.${folder} PROPERTIES PROCESSORS 2)
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
