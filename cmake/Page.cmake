# Bundles web/src, and lets `folder` include the result as heliostat_embed does. The target `page`
# does only that.
function(heliostat_embed_page folder)
  set(web "${CMAKE_SOURCE_DIR}/web")
  if(NOT EXISTS "${web}/node_modules/esbuild")
    message(FATAL_ERROR "The web page's packages are missing. ./dev build installs them, and so "
      "does `npm ci` in web/.")
  endif()
  set(output "${CMAKE_BINARY_DIR}/embedded/${folder}/embedded")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${web}/src/*")
  add_custom_command(OUTPUT "${output}/page.js.inc" "${output}/page.css.inc"
    COMMAND node bundle.js "${output}"
    DEPENDS ${sources} "${web}/bundle.js" "${web}/package-lock.json" "${web}/tsconfig.json"
    WORKING_DIRECTORY "${web}" COMMENT "Bundling the web page" VERBATIM)
  add_custom_target(page DEPENDS "${output}/page.js.inc" "${output}/page.css.inc")
  add_dependencies(${folder} page)
endfunction()
