# Lets `folder` include "embedded/NAME.inc": the file at `path` as a raw string literal.
function(heliostat_embed folder path)
  cmake_path(GET path FILENAME name)
  file(READ "${CMAKE_SOURCE_DIR}/${path}" text)
  set(root "${CMAKE_BINARY_DIR}/embedded/${folder}")
  file(CONFIGURE OUTPUT "${root}/embedded/${name}.inc" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${folder} PRIVATE "${root}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_SOURCE_DIR}/${path}")
endfunction()
