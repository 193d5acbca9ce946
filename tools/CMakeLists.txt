# yk-report is a Python package, zipped into one program.
file(GLOB sources CONFIGURE_DEPENDS yk_report/*.py)
set(staging ${CMAKE_CURRENT_BINARY_DIR}/staging)
set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yk-report)
file(CONFIGURE OUTPUT ${staging}/__main__.py CONTENT
  "from yk_report.cli import main\nraise SystemExit(main('${PROJECT_VERSION}'))\n")
add_custom_command(
  OUTPUT ${program}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${staging}/yk_report
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${staging}/yk_report
  COMMAND python3 -m zipapp ${staging} --python "/usr/bin/env python3" --output ${program}
  DEPENDS ${sources} ${staging}/__main__.py
  COMMENT "Building yk-report"
  VERBATIM)
add_custom_target(yk-report ALL DEPENDS ${program})
