function(add_micropython_test name)
  add_test(NAME micropython.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py --build ${PROJECT_BINARY_DIR} ${ARGN})
endfunction()

foreach(folder basics float micropython misc thread)
  add_micropython_test(upstream.${folder} upstream ${folder})
endforeach()
add_micropython_test(repeated.basics repeated basics)
add_micropython_test(repeated.float repeated float)

file(GLOB programs CONFIGURE_DEPENDS programs/*.py)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_micropython_test(${name} script ${program})
endforeach()

add_micropython_test(fragmented_heap
  script --no-stock ${CMAKE_CURRENT_SOURCE_DIR}/fragmented_heap.py)
add_micropython_test(interrupt interrupt)
