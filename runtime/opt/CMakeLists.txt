add_library(yk-opt STATIC
  alias.cpp bounds.cpp emitter.cpp fold.cpp fold_comparison.cpp inherit.cpp lower_division.cpp
  memory_facts.cpp optimise.cpp peel_loop.cpp remove_dead_code.cpp simplify.cpp
  sink_exit_values.cpp sink_stores.cpp)
set_target_properties(yk-opt PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(yk-opt PUBLIC yk-ir)
