include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_subdirectory(ir)
add_subdirectory(x64)
add_subdirectory(opt)
