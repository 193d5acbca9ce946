# The targets that an interpreter links to, whether Yoke is installed or is a subproject.

# Sets `variable` to why this project's compilers cannot load the plugin, or to nothing.
function(yk_check_compilers variable)
  set(${variable} "" PARENT_SCOPE)
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_LOADED AND NOT compiler MATCHES "^Clang 22\\.")
      set(${variable} "Yoke needs clang 22, but the ${language} compiler is ${compiler}. \
Configure a new build folder with CC=clang-22 CXX=clang++-22." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(yk_add_target name lib link_flags)
  if(NOT TARGET ${name})
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    target_compile_options(${name} INTERFACE
      "$<$<COMPILE_LANGUAGE:C,CXX>:--config=${lib}/yk-compile.cfg>")
    target_link_options(${name} INTERFACE "--config=${lib}/${link_flags}")
  endif()
endfunction()

function(yk_add_targets lib)
  yk_add_target(Yoke::Jit "${lib}" yk-link.cfg)
  yk_add_target(Yoke::StaticJit "${lib}" yk-static.cfg)
endfunction()
