# Every preset can compile the targets, so that clang-tidy sees them. Only `fuzz` links them.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzzers.cc)
target_link_libraries(fuzz_targets PUBLIC local plan)
target_precompile_headers(fuzz_targets REUSE_FROM precompiled)

if(HELIOSTAT_FUZZ)
  add_executable(fuzzers EXCLUDE_FROM_ALL)
  target_link_libraries(fuzzers PRIVATE fuzz_targets)
  target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${HELIOSTAT_BIN}")
endif()

# For the property tests, which run with the unit tests.
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
target_link_libraries(base_tests PUBLIC ${RAPIDCHECK_LIBRARY})
