include(${CMAKE_CURRENT_LIST_DIR}/../tools/gtest.cmake)
yk_add_gtest(unit backend_test.cpp ir_test.cpp)
