# Each check runs yk-toy-plain, and then yk-toy in each mode of the JIT if that is being built.
if(TARGET yk-toy)
  set(jit --jit ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-toy)
endif()
foreach(check programs arithmetic errors limits command_line generated allocation_removal)
  add_test(NAME toy.${check}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${check} --plain $<TARGET_FILE:yk-toy-plain> ${jit})
  set_tests_properties(toy.${check} PROPERTIES TIMEOUT 300)
endforeach()

get_target_property(toy yk-toy-plain SOURCE_DIR)
add_executable(toy-fuzz-parser fuzz_parser.cpp ${toy}/syntax/lexer.cpp ${toy}/syntax/parser.cpp
  ${toy}/syntax/resolver.cpp ${toy}/syntax/source.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_include_directories(toy-fuzz-parser PRIVATE ${toy})
target_compile_options(toy-fuzz-parser PRIVATE -O1 ${sanitizers})
target_link_options(toy-fuzz-parser PRIVATE ${sanitizers})

# New inputs go to the first folder. For a longer search, run the same command without -runs.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
add_test(NAME toy.fuzz_parser
  COMMAND toy-fuzz-parser -seed=1 -runs=20000 -max_len=1024 corpus
          ${CMAKE_CURRENT_SOURCE_DIR}/programs)
