cmake_minimum_required(VERSION 3.25)
project(Yoke VERSION 0.1.0 DESCRIPTION "A meta-tracing JIT toolkit for C and C++ interpreters"
  LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers)

# A project that pulls Yoke in may have no build type, and the JIT must still be fast.
add_compile_options($<$<CONFIG:>:-O2>)

option(YK_BUILD_EXAMPLES "Build the example interpreters and the tests" ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(runtime)
add_subdirectory(llvm-pass)
add_subdirectory(ykconfig)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(YK_BUILD_EXAMPLES)
  enable_testing()
  add_subdirectory(examples/lua-port)
  add_subdirectory(examples/micropython-port)
  add_subdirectory(examples/toy-interp)
  add_subdirectory(test)
endif()
