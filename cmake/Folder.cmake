# Makes a library of src/PATH, and a library of the tests beside it (*_test.cc, and the helpers in
# testing*.cc). The library's name is the last part of PATH. Its include path holds a link to that
# one folder, so that an include of a folder outside USES does not compile. *_linux.cc are for Linux,
# and *_posix.cc for every other system.
function(heliostat_folder path)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;NO_PCH")
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH parent)
  set(folder "${CMAKE_SOURCE_DIR}/src/${path}")
  set(include_root "${CMAKE_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}/${parent}")
  file(CREATE_LINK "${folder}" "${include_root}/${path}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "(_test|/testing[a-z_]*)\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/testing[a-z_]*|[/_]main)\\.cc$")
  set(stand_ins ${sources})
  list(FILTER stand_ins INCLUDE REGEX "_posix\\.cc$")
  if(LINUX)
    list(FILTER sources EXCLUDE REGEX "_posix\\.cc$")
  else()
    list(FILTER sources EXCLUDE REGEX "_linux\\.cc$")
    list(FILTER tests EXCLUDE REGEX "_linux_test\\.cc$")
  endif()

  list(TRANSFORM arg_NO_PCH PREPEND "${folder}/" OUTPUT_VARIABLE without_pch)
  list(REMOVE_ITEM sources ${without_pch})
  set_source_files_properties(${without_pch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

  add_library(${name} STATIC ${without_pch})
  heliostat_sources(${name} ${sources})
  target_include_directories(${name} PUBLIC "${include_root}")
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  target_precompile_headers(${name} REUSE_FROM precompiled)

  # Compiled but never linked, so that they cannot rot.
  if(LINUX AND stand_ins)
    add_library(${name}_posix OBJECT ${stand_ins})
    target_link_libraries(${name}_posix PRIVATE ${name} ${arg_LINKS})
    target_precompile_headers(${name}_posix REUSE_FROM precompiled)
  endif()

  if(tests)
    heliostat_tests(${name} ${tests})
  endif()
endfunction()

# Adds these tests of the library NAME to `unit_tests`.
function(heliostat_tests name)
  add_library(${name}_tests OBJECT EXCLUDE_FROM_ALL)
  heliostat_sources(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PUBLIC ${name} GTest::gmock)
  target_precompile_headers(${name}_tests REUSE_FROM precompiled_for_tests)
  set_property(GLOBAL APPEND PROPERTY heliostat_tests ${name}_tests)
endfunction()

function(heliostat_program name main folder)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${folder})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${HELIOSTAT_BIN}")
  if(HELIOSTAT_STATIC AND LINUX)
    target_link_options(${name} PRIVATE -static -s -Wl,--icf=all)
  endif()
endfunction()

function(heliostat_unit_tests)
  add_library(test_main OBJECT EXCLUDE_FROM_ALL tests/gtest_main.cc)
  target_link_libraries(test_main PUBLIC GTest::gmock)
  target_precompile_headers(test_main REUSE_FROM precompiled_for_tests)

  get_property(tests GLOBAL PROPERTY heliostat_tests)
  add_executable(unit_tests EXCLUDE_FROM_ALL)
  target_link_libraries(unit_tests PRIVATE ${tests} test_main)
endfunction()
