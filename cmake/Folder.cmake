add_library(precompiled OBJECT cmake/precompiled.cc)
target_precompile_headers(precompiled PRIVATE cmake/precompiled.h)
add_library(precompiled_for_tests OBJECT cmake/precompiled.cc)
target_precompile_headers(precompiled_for_tests PRIVATE cmake/precompiled.h <gmock/gmock.h>)
target_link_libraries(precompiled_for_tests PRIVATE GTest::gmock)

# Makes a library of src/NAME, and a library of the tests beside it (*_test.cc, and the helpers in
# testing*.cc). Its include path holds a link to that one folder, so that an include of a folder
# outside USES does not compile.
function(heliostat_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;NO_PCH")
  set(folder "${CMAKE_SOURCE_DIR}/src/${name}")
  set(include_root "${CMAKE_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}")
  file(CREATE_LINK "${folder}" "${include_root}/${name}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "(_test|/testing[a-z_]*)\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/testing[a-z_]*|[/_]main)\\.cc$")

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${include_root}")
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  foreach(source IN LISTS arg_NO_PCH)
    set_source_files_properties("${folder}/${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endforeach()

  if(tests)
    heliostat_tests(${name} ${tests})
  endif()
endfunction()

# Adds these tests of the library NAME to `unit_tests`.
function(heliostat_tests name)
  add_library(${name}_tests OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name}_tests PUBLIC ${name} GTest::gmock)
  target_precompile_headers(${name}_tests REUSE_FROM precompiled_for_tests)
  set_property(GLOBAL APPEND PROPERTY heliostat_tests ${name}_tests)
endfunction()

function(heliostat_program name main folder)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${folder})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${HELIOSTAT_BIN}")
  if(HELIOSTAT_STATIC)
    target_link_options(${name} PRIVATE -static -s -Wl,--icf=all)
  endif()
endfunction()

function(heliostat_unit_tests)
  get_property(tests GLOBAL PROPERTY heliostat_tests)
  add_executable(unit_tests EXCLUDE_FROM_ALL)
  target_link_libraries(unit_tests PRIVATE ${tests} GTest::gmock_main)
endfunction()
