add_library(yk-ir STATIC
  evaluate.cpp live_values.cpp packed.cpp parse.cpp print.cpp semantics.cpp verify.cpp)
target_include_directories(yk-ir PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
# Folding a square root must not change the program's errno.
target_compile_options(yk-ir PRIVATE -fno-math-errno)
set_target_properties(yk-ir PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
