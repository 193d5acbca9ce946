include(${CMAKE_CURRENT_LIST_DIR}/../tools/gtest.cmake)
yk_add_gtest(fuzz callees.cpp fuzz_test.cpp generate.cpp generate_memory.cpp tune.cpp world.cpp)
set_tests_properties(fuzz.sanitised PROPERTIES ENVIRONMENT YK_FUZZ_SEEDS=100000-100060)
