add_executable(yk-pass-facts Inputs/facts.cpp)
target_include_directories(yk-pass-facts PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
set_target_properties(yk-pass-facts PROPERTIES ENABLE_EXPORTS ON)
