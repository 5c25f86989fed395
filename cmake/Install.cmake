include(GNUInstallDirs)

set(pages "${CMAKE_BINARY_DIR}/man1")
add_custom_command(OUTPUT "${pages}/heliostat.1" DEPENDS heliostat
  COMMAND heliostat internal man-pages "${pages}" COMMENT "Writing the man pages" VERBATIM)
add_custom_target(man_pages ALL DEPENDS "${pages}/heliostat.1")

set(data "${CMAKE_INSTALL_DATADIR}")
install(TARGETS heliostat heliostat-submit)
install(DIRECTORY "${pages}" TYPE MAN)
install(FILES deploy/completions/heliostat.bash
  DESTINATION "${data}/bash-completion/completions" RENAME heliostat)
install(FILES deploy/completions/_heliostat DESTINATION "${data}/zsh/site-functions")
install(FILES deploy/completions/heliostat.fish DESTINATION "${data}/fish/vendor_completions.d")
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
