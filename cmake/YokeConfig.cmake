# What find_package(Yoke) loads, from <prefix>/lib/cmake/Yoke.
include("${CMAKE_CURRENT_LIST_DIR}/YokeTargets.cmake")

yk_check_compilers(Yoke_NOT_FOUND_MESSAGE)
if(Yoke_NOT_FOUND_MESSAGE)
  set(Yoke_FOUND FALSE)
  return()
endif()
# On a merged /usr it may have been found under /lib, beside which there is no include folder.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." Yoke_LIBRARY_DIR)
yk_add_targets("${Yoke_LIBRARY_DIR}")
