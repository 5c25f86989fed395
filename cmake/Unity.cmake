# A unity build compiles all of a target's sources as one file, so their headers are parsed once.
# CMake's own UNITY_BUILD writes absolute paths, which would keep ccache to one checkout.
option(HELIOSTAT_UNITY "Compile each target as one file" OFF)

# Adds these sources to `target`, as one file in a unity build.
function(heliostat_sources target)
  if(NOT HELIOSTAT_UNITY)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(batch "${CMAKE_BINARY_DIR}/unity/${target}.cc")
  file(CONFIGURE OUTPUT "${batch}" CONTENT "${includes}" @ONLY)
  target_sources(${target} PRIVATE "${batch}")
  target_include_directories(${target} PRIVATE "${CMAKE_SOURCE_DIR}")
endfunction()
