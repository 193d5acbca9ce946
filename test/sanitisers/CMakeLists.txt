# The runtime again under each sanitiser, as lib/NAME/libyk.so, and some of test/e2e run against it.
# To try another that uses only %compare: lit -v -Dsanitiser=NAME <build>/test/e2e/FILE
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # Or the same sources would be linted again.
get_target_property(folder yk-runtime SOURCE_DIR)
get_target_property(sources yk-runtime SOURCES)
list(TRANSFORM sources PREPEND ${folder}/)

function(add_sanitised_runtime name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CHECKS" "SOURCES;LIBRARIES;TESTS")
  set(objects yk-runtime-${name})
  add_library(${objects} OBJECT ${sources} ${arg_SOURCES})
  target_include_directories(${objects} PUBLIC ${folder} ${folder}/include)
  target_compile_definitions(${objects} PUBLIC __YK__)
  target_compile_options(${objects} PUBLIC
    -O0 -gline-tables-only -fsanitize=${arg_CHECKS} -fno-sanitize-recover=all)
  target_link_options(${objects} PUBLIC -fsanitize=${arg_CHECKS})
  target_link_libraries(${objects} PUBLIC ${arg_LIBRARIES})
  target_precompile_headers(${objects} PRIVATE
    <algorithm> <functional> <memory> <mutex> <string> <unordered_set> <vector>)

  add_library(yk-${name} SHARED)
  target_link_libraries(yk-${name} PRIVATE ${objects})
  target_link_options(yk-${name} PRIVATE
    "LINKER:--version-script=${folder}/exports.map" LINKER:-Bsymbolic)
  set_target_properties(yk-${name} PROPERTIES
    OUTPUT_NAME yk LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${name})

  list(TRANSFORM arg_TESTS PREPEND ${PROJECT_BINARY_DIR}/test/e2e/)
  add_test(NAME sanitisers.${name} COMMAND ${YK_LIT} -sv -Dsanitiser=${name} ${arg_TESTS})
  set_tests_properties(sanitisers.${name} PROPERTIES PROCESSORS 2)
endfunction()

add_sanitised_runtime(address CHECKS address,undefined
  LIBRARIES yk-harness-sanitised
  TESTS cpp_exceptions.cpp exit_nested_side_traces.c hint_catches.c hint_pool.c hint_watch.c link_dlopen.c process_fork.c
        record_locations.c record_longjmp.c)

# The optimiser and the rest of the back end share nothing between threads, so they stay as they are.
add_sanitised_runtime(thread CHECKS thread
  SOURCES ${folder}/x64/code.cpp ${folder}/x64/code_memory.cpp
  LIBRARIES yk-opt yk-x64
  TESTS process_freeing_threads.c process_invalidate_threads.c process_racing_recordings.c
        process_shutdown.c process_threads.c)
