include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_subdirectory(ir)
add_subdirectory(x64)
add_subdirectory(opt)

add_library(yk-runtime OBJECT
  control/api.cpp control/compile_trace.cpp control/compiler.cpp control/driver.cpp
  control/locations.cpp control/options.cpp control/runtime.cpp control/threads.cpp
  control/traces.cpp
  deopt/activation.cpp deopt/catchers.cpp deopt/saved_frame.cpp
  record/builder.cpp record/builder_calls.cpp record/builder_frames.cpp record/builder_jumps.cpp
  record/builder_strings.cpp record/call_effects.cpp record/print_function.cpp record/program.cpp
  record/recorder.cpp record/route.cpp
  record/builder_report.cpp report/lines.cpp report/memory_traffic.cpp report/report.cpp
  report/sampler.cpp report/suspects.cpp
  record/builder_verify.cpp verify/checks.cpp verify/shadow.cpp)
target_include_directories(yk-runtime PUBLIC include)
target_compile_definitions(yk-runtime PUBLIC __YK__)
target_compile_options(yk-runtime PRIVATE -fno-semantic-interposition -fno-plt)
target_link_libraries(yk-runtime PUBLIC yk-opt yk-x64)

# Loading the shared C++ library would double an interpreter's start-up time. Threads and fork
# handlers point into this library, so it is never unloaded.
add_library(yk SHARED)
target_link_libraries(yk PRIVATE yk-runtime)
target_link_options(yk PRIVATE -static-libstdc++
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  LINKER:--gc-sections LINKER:--as-needed LINKER:--no-undefined LINKER:-z,nodelete)

add_library(yk-static STATIC $<TARGET_OBJECTS:yk-runtime> $<TARGET_OBJECTS:yk-opt>
  $<TARGET_OBJECTS:yk-x64> $<TARGET_OBJECTS:yk-ir>)
set_target_properties(yk-static PROPERTIES
  OUTPUT_NAME yk ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# The headers have a folder of their own, since -isystem /usr/include would break C++'s headers.
foreach(header yk.h yk_compat.h yk_pool.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/yoke/${header} COPYONLY)
endforeach()
