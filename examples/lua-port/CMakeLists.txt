include(${PROJECT_SOURCE_DIR}/cmake/Port.cmake)

yk_port_source(lua
  PACKAGE lua5.4 SUITE trixie FILE lua5.4_5.4.7.orig.tar.gz
  SHA256 9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30
  URL https://www.lua.org/ftp/lua-5.4.7.tar.gz)

yk_port(stock-lua SOURCE lua MAKE -C src linux-readline ALL=lua RESULT src/lua)

if(TARGET yk AND TARGET yk-pass)
  file(GLOB patch CONFIGURE_DEPENDS lua-5.4.patch)
  file(GLOB headers CONFIGURE_DEPENDS *.h)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  list(TRANSFORM sources REPLACE "^.*/(.*)\\.c$" "\\1.o" OUTPUT_VARIABLE objects)
  list(JOIN objects " " objects)

  # Linking mimalloc replaces malloc.
  yk_port(yk-lua SOURCE lua JIT PATCH ${patch} FILES ${sources} ${headers} DESTINATION src
    MAKE -C src linux-readline ALL=lua "CC=yk-cc -std=gnu99" "MYOBJS=${objects}"
         MYLIBS=-lmimalloc
    RESULT src/lua)
endif()
