# Ports: interpreters that are downloaded, patched and built by their own Makefiles.
include_guard()
cmake_host_system_information(RESULT YK_PORT_JOBS QUERY NUMBER_OF_LOGICAL_CORES)

# yk_port_source(<name> PACKAGE <Debian source package> SUITE <suite> FILE <tarball>
#                SHA256 <checksum> [URL <upstream copy>] [OPTIONAL])
#
# Downloads the tarball when a port first needs it. YK_<NAME>_TARBALL, in CMake's cache or in the
# environment of the first build, names a copy to use instead. An OPTIONAL one is fetched while
# configuring; if that fails, there is a warning and no target <name>-source.
function(yk_port_source name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL" "PACKAGE;SUITE;FILE;SHA256;URL" "")
  string(TOUPPER YK_${name}_TARBALL local_copy)
  set(${local_copy} "$ENV{${local_copy}}" CACHE FILEPATH "A copy of ${arg_FILE}")
  set(tarball ${CMAKE_CURRENT_BINARY_DIR}/${name}.tarball)
  if(arg_OPTIONAL AND NOT EXISTS ${tarball})
    execute_process(
      COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-source ${arg_PACKAGE} ${arg_SUITE} ${arg_FILE}
              ${arg_SHA256} "${arg_URL}" "${${local_copy}}"
      OUTPUT_QUIET ERROR_VARIABLE why RESULT_VARIABLE failed)
    if(failed)
      message(WARNING "Going on without the ports of ${arg_FILE}:\n${why}")
      return()
    endif()
  endif()
  add_custom_command(
    OUTPUT ${tarball}
    COMMAND sh -c [[output=$1; shift; found=$("$@") && cp "$found" "$output"]] sh ${tarball}
            ${PROJECT_SOURCE_DIR}/scripts/fetch-source ${arg_PACKAGE} ${arg_SUITE} ${arg_FILE}
            ${arg_SHA256} "${arg_URL}" "${${local_copy}}"
    COMMENT "Fetching ${arg_FILE}"
    VERBATIM)
  add_custom_target(${name}-source DEPENDS ${tarball})
endfunction()

# yk_port(<program> SOURCE <name> [JIT] [EXCLUDE_FROM_ALL] [PATCH <file>]
#         [FILES <file>... DESTINATION <folder>] MAKE <argument>... RESULT <file>)
#
# Unpacks the source afresh, applies PATCH with -p1, copies FILES in, runs make and copies RESULT to
# bin/<program>. DESTINATION and RESULT are relative to the unpacked tree. With JIT, yk-cc is on
# PATH, and a change to the compiler or to yk.h builds the port again.
function(yk_port program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "JIT;EXCLUDE_FROM_ALL" "SOURCE;PATCH;DESTINATION;RESULT"
    "FILES;MAKE")
  set(tarball ${CMAKE_CURRENT_BINARY_DIR}/${arg_SOURCE}.tarball)
  set(tree ${CMAKE_CURRENT_BINARY_DIR}/${program}-tree)
  set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

  set(edits "")
  if(arg_PATCH)
    list(APPEND edits COMMAND patch --silent --strip=1 --directory=${tree} --input=${arg_PATCH})
  endif()
  if(arg_FILES)
    list(APPEND edits COMMAND ${CMAKE_COMMAND} -E copy ${arg_FILES} ${tree}/${arg_DESTINATION})
  endif()
  set(compiler "")
  if(arg_JIT)
    file(GLOB compiler ${PROJECT_SOURCE_DIR}/runtime/include/*.h ${PROJECT_SOURCE_DIR}/ykconfig/yk-*)
    list(APPEND compiler yk-pass)
  endif()

  # Makefiles cannot cope with a space in CC's path, so the compiler is found through PATH.
  add_custom_command(
    OUTPUT ${bin}/${program}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${tree}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${tree} ${bin}
    COMMAND tar --extract --no-same-owner --strip-components=1 --file=${tarball} --directory=${tree}
    ${edits}
    COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${bin}
            make --silent --jobs=${YK_PORT_JOBS} --directory=${tree} ${arg_MAKE}
    COMMAND ${CMAKE_COMMAND} -E copy ${tree}/${arg_RESULT} ${bin}/${program}
    DEPENDS ${tarball} ${arg_PATCH} ${arg_FILES} ${compiler}
    COMMENT "Building ${program}"
    VERBATIM)
  add_custom_target(${program} ALL DEPENDS ${bin}/${program})
  set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL})
  add_dependencies(${program} ${arg_SOURCE}-source)
  if(arg_JIT)
    add_dependencies(${program} yk yk-pass)
  endif()
endfunction()
