# Defines Commit(). Each build runs this file again as a script, which touches commit.cc only if the
# commit has changed.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(source "${CMAKE_BINARY_DIR}/commit.cc")
  add_custom_target(commit BYPRODUCTS "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${source}" -P "${CMAKE_CURRENT_LIST_FILE}"
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" COMMENT "Reading the commit" VERBATIM)
  target_sources(base PRIVATE "${source}")
  return()
endif()

# `git archive` fills this in.
set(commit "$Format:%h$")
if(commit MATCHES "Format" AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/../.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[0-9a-f]+")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "base/version.h"
std::string_view heliostat::Commit() { return "@commit@"; }
]])
