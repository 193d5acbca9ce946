add_library(yk-harness STATIC harness.cpp)
target_include_directories(yk-harness PUBLIC ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(yk-harness PUBLIC yk-ir yk-opt yk-x64)

add_executable(yk-trace yk_trace.cpp)
target_link_libraries(yk-trace PRIVATE yk-harness ${CMAKE_DL_LIBS})

# The same code again under the sanitisers, unoptimised so that it builds quickly.
set(YK_SANITIZE "address,undefined" CACHE STRING "Sanitisers for the unit and fuzz tests")
find_package(zydis 4.0 REQUIRED)
add_library(yk-harness-sanitised STATIC)
foreach(library yk-ir yk-opt yk-x64 yk-harness)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  list(TRANSFORM sources PREPEND ${folder}/)
  target_sources(yk-harness-sanitised PRIVATE ${sources})
endforeach()
target_include_directories(yk-harness-sanitised PUBLIC
  ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/test)
target_compile_options(yk-harness-sanitised PUBLIC
  -O0 -gline-tables-only -fsanitize=${YK_SANITIZE} -fno-sanitize-recover=all -fno-math-errno)
target_compile_definitions(yk-harness-sanitised PUBLIC _GLIBCXX_ASSERTIONS)
target_link_options(yk-harness-sanitised PUBLIC -fsanitize=${YK_SANITIZE})
target_link_libraries(yk-harness-sanitised PRIVATE Zydis::Zydis)
