include(${PROJECT_SOURCE_DIR}/cmake/Port.cmake)

yk_port_source(micropython
  PACKAGE micropython SUITE trixie FILE micropython_1.25.0+ds.orig.tar.xz
  SHA256 7b25be99a502f070b2de81dafc08da7051d992325d6e67daa9045a918fffdbea)

# The tarball has no submodules, and clang 22 has a warning that MicroPython 1.25 does not know.
# Compressing messages expands each into a long chain of strcmp, which makes the build much larger.
set(settings -C ports/unix MICROPY_PY_BTREE=0 MICROPY_PY_SSL=0 MICROPY_SSL_MBEDTLS=0
  FROZEN_MANIFEST= MICROPY_ROM_TEXT_COMPRESSION=0
  "COPT=-O2 -DNDEBUG -fdata-sections -ffunction-sections"
  "CFLAGS_EXTRA=-g0 -Wno-unterminated-string-initialization" STRIP=)
set(result ports/unix/build-standard/micropython)

yk_port(stock-micropython SOURCE micropython MAKE ${settings} CC=clang-22 RESULT ${result})

file(GLOB files CONFIGURE_DEPENDS *.c *.h)
yk_port(yk-micropython SOURCE micropython JIT
  PATCH ${CMAKE_CURRENT_SOURCE_DIR}/micropython-1.25.patch FILES ${files} DESTINATION py
  MAKE ${settings} CC=yk-cc RESULT ${result})
