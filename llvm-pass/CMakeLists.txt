find_program(YK_LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${YK_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${YK_LLVM_CONFIG} --bindir OUTPUT_VARIABLE llvm_bin
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(YK_LLVM_BIN ${llvm_bin} CACHE INTERNAL "The tools of the LLVM that the plugin is built for")

# LLVM's symbols come from the clang that loads the plugin.
add_library(yk-pass MODULE
  control_points.cpp
  drafts.cpp
  floats.cpp
  frame.cpp
  hints.cpp jumps.cpp
  labels.cpp
  linking.cpp
  lower.cpp
  lower_arithmetic.cpp
  lower_calls.cpp
  lower_memory.cpp
  plugin.cpp
  pointers.cpp
  sections.cpp
  simplify.cpp
  sites.cpp
  slots.cpp
  thunks.cpp
  traceable.cpp
  twin.cpp)
set_target_properties(yk-pass PROPERTIES PREFIX "" VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(yk-pass PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(yk-pass SYSTEM PRIVATE ${llvm_include})
target_compile_options(yk-pass PRIVATE -fno-exceptions)
