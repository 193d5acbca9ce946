include(${CMAKE_CURRENT_LIST_DIR}/../tools/gtest.cmake)
yk_add_gtest(unit backend_test.cpp ir_test.cpp)

# These are built only under the sanitisers, with the whole runtime.
add_executable(yk-runtime-tests bounds_test.cpp control_test.cpp)
target_link_libraries(yk-runtime-tests PRIVATE yk-runtime-address GTest::gtest_main)
add_test(NAME unit.runtime COMMAND yk-runtime-tests)
