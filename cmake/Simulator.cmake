# tests/sim: the program `simulate`, and `simulation_tests`, which stages known races.
function(heliostat_simulator)
  file(GLOB sources CONFIGURE_DEPENDS tests/sim/*.cc)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cc$")

  add_library(sim STATIC EXCLUDE_FROM_ALL)
  heliostat_sources(sim ${sources})
  target_include_directories(sim PUBLIC tests)
  target_link_libraries(sim PUBLIC engine local)
  target_precompile_headers(sim REUSE_FROM precompiled)

  add_executable(simulate EXCLUDE_FROM_ALL tests/sim/main.cc)
  target_link_libraries(simulate PRIVATE sim)
  target_precompile_headers(simulate REUSE_FROM precompiled)

  add_executable(simulation_tests EXCLUDE_FROM_ALL ${tests})
  target_link_libraries(simulation_tests PRIVATE sim test_main)
  target_precompile_headers(simulation_tests REUSE_FROM precompiled_for_tests)
endfunction()
