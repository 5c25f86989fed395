# A program of its own, because the end-to-end tests run it again against the real things.
add_executable(contract_tests EXCLUDE_FROM_ALL ray_contract_test.cc store_contract_test.cc)
target_link_libraries(contract_tests PRIVATE kube sim test_main)
target_precompile_headers(contract_tests REUSE_FROM precompiled_for_tests)
set_target_properties(contract_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
