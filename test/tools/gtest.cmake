find_package(GTest REQUIRED)

# Adds the GoogleTest program yk-NAME-tests and its sanitised twin, as the tests NAME and
# NAME.sanitised. Both may use runtime/ir, runtime/opt, runtime/x64 and tools/harness.h.
function(yk_add_gtest name)
  foreach(variant "" -sanitised)
    set(target yk-${name}-tests${variant})
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE yk-harness${variant} GTest::gtest_main)
    string(REPLACE "-" "." test ${name}${variant})
    add_test(NAME ${test} COMMAND ${target})
  endforeach()
endfunction()
