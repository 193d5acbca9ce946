include(${PROJECT_SOURCE_DIR}/cmake/Port.cmake)

yk_port_source(lua
  PACKAGE lua5.4 SUITE trixie FILE lua5.4_5.4.7.orig.tar.gz
  SHA256 9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30
  URL https://www.lua.org/ftp/lua-5.4.7.tar.gz)

yk_port(stock-lua SOURCE lua MAKE -C src linux-readline ALL=lua RESULT src/lua)

# This suite still moves, and will one day drop the tarball.
yk_port_source(lua55 OPTIONAL
  PACKAGE lua5.5 SUITE forky FILE lua5.5_5.5.1.orig.tar.gz
  SHA256 1c4b4068d67061f2a2231ad2b5422e77acea1487ea9890f6320af614f4373dce
  URL https://www.lua.org/ftp/lua-5.5.1.tar.gz)
if(TARGET lua55-source)
  yk_port(stock-lua55 SOURCE lua55 EXCLUDE_FROM_ALL MAKE -C src linux ALL=lua RESULT src/lua)
endif()

file(GLOB headers CONFIGURE_DEPENDS *.h)
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(TRANSFORM sources REPLACE "^.*/(.*)\\.c$" "\\1.o" OUTPUT_VARIABLE objects)
list(JOIN objects " " objects)

# Linking mimalloc replaces malloc. The library's small functions call each other across files, and
# link-time optimisation inlines them where no trace does.
set(flags MYOBJS=${objects} MYLIBS=-lmimalloc MYCFLAGS=-flto "MYLDFLAGS=-flto -fuse-ld=lld"
  RANLIB=true "AR=ar rcS")
yk_port(yk-lua SOURCE lua JIT PATCH ${CMAKE_CURRENT_SOURCE_DIR}/lua-5.4.patch
  FILES ${sources} ${headers} DESTINATION src
  MAKE -C src linux-readline ALL=lua "CC=yk-cc -std=gnu99" ${flags}
  RESULT src/lua)
if(TARGET lua55-source)
  yk_port(yk-lua55 SOURCE lua55 JIT PATCH ${CMAKE_CURRENT_SOURCE_DIR}/lua-5.5.patch
    FILES ${sources} ${headers} DESTINATION src
    MAKE -C src linux ALL=lua "CC=yk-cc -std=gnu99" ${flags}
    RESULT src/lua)
endif()
