function(add_lua_test name command)
  add_test(NAME lua.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${command} --build ${PROJECT_BINARY_DIR} ${ARGN})
endfunction()

file(GLOB programs CONFIGURE_DEPENDS programs/*.lua)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_lua_test(${name} script --repeat ${program})
endforeach()

add_lua_test(luacheck script --status 1
  /usr/bin/luacheck --no-config --no-color
  /usr/share/lua/5.1/pl/lexer.lua)
add_lua_test(dkjson script ${PROJECT_SOURCE_DIR}/bench/real/dkjson_round_trip.lua 2)
add_lua_test(dropped_functions script --mode eager --mode eager-background
  ${CMAKE_CURRENT_SOURCE_DIR}/dropped_functions.lua)
add_lua_test(interrupt interrupt)
add_lua_test(generated generated --count 30)

# Lua 5.5 is compared with itself with the JIT off, which saves building stock-lua55.
if(TARGET yk-lua55)
  foreach(program programs/coroutines programs/library programs/stack programs/tables lua55)
    cmake_path(GET program STEM name)
    add_lua_test(55.${name} script --repeat --jit yk-lua55 --plain yk-lua55
      ${CMAKE_CURRENT_SOURCE_DIR}/${program}.lua)
  endforeach()
endif()
