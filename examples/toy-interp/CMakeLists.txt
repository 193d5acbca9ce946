set(sources
  compiler.cpp interpreter.cpp main.cpp
  library/core.cpp library/strings.cpp library/system.cpp
  syntax/lexer.cpp syntax/parser.cpp syntax/resolver.cpp syntax/source.cpp
  vm/bigint.cpp vm/calls.cpp vm/classes.cpp vm/dictionary.cpp vm/heap.cpp vm/objects.cpp
  vm/operators.cpp vm/text.cpp vm/vm.cpp)
set(includes
  ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
# With no errno to set, sqrt is one instruction.
set(options -O2 -fno-math-errno -fPIE)
set(libraries -lgmp -lreadline -pthread)

# The prelude is built in as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library/prelude.toy)
file(READ library/prelude.toy prelude)
file(CONFIGURE OUTPUT prelude.inc @ONLY CONTENT "R\"toy(@prelude@)toy\"\n")

# With an ordinary compiler the hints vanish, and this is what is left.
add_executable(yk-toy-plain ${sources})
target_include_directories(yk-toy-plain PRIVATE ${includes})
target_compile_options(yk-toy-plain PRIVATE ${options})
target_link_libraries(yk-toy-plain PRIVATE ${libraries})

if(NOT TARGET yk OR NOT TARGET yk-pass)
  return()
endif()

# A CMake project has one C++ compiler and yk-c++ is made by this one, hence the custom commands.
# A project of your own needs only CXX=yk-c++.
set(compiler ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-c++)
list(TRANSFORM includes PREPEND -I)
foreach(source IN LISTS sources)
  string(REPLACE / - object ${source}.o)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${object})
  add_custom_command(OUTPUT ${object}
    COMMAND ${compiler} -std=c++20 -gline-tables-only ${options} ${includes} -MD -MF ${object}.d
            -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
    DEPENDS ${source} yk-pass ${compiler} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/yk-compile.cfg
    DEPFILE ${object}.d
    COMMENT "Compiling ${source} with yk-c++"
    VERBATIM)
  list(APPEND objects ${object})
endforeach()
add_custom_command(OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-toy
  COMMAND ${compiler} ${objects} ${libraries} -o ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-toy
  DEPENDS ${objects} yk
  VERBATIM)
add_custom_target(yk-toy ALL DEPENDS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-toy)
