find_package(zydis 4.0 REQUIRED)

add_library(yk-x64 STATIC
  allocator.cpp assembler.cpp code.cpp code_memory.cpp conditions.cpp emit.cpp entry.cpp
  debugger.cpp layout.cpp lifetimes.cpp
  operands.cpp remainder.cpp select.cpp stubs.S unwind.cpp uses.cpp)
target_link_libraries(yk-x64 PUBLIC yk-ir PRIVATE Zydis::Zydis)
set_target_properties(yk-x64 PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
