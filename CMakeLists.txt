cmake_minimum_required(VERSION 3.25)
project(heliostat LANGUAGES CXX)

option(HELIOSTAT_STATIC "Link the programs statically and strip them" OFF)
set(HELIOSTAT_BIN "${CMAKE_BINARY_DIR}/bin" CACHE PATH "Where the programs go")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Folder.cmake)

# Each folder may include only the folders that it USES.
heliostat_folder(base LINKS Boost::json OpenSSL::Crypto SQLite::SQLite3 ${YAML_LIBRARY}
  NO_PCH format.cc log.cc)
heliostat_folder(net USES base LINKS OpenSSL::SSL)
heliostat_folder(api USES base)
heliostat_folder(plan USES api)
heliostat_folder(ray USES net)
heliostat_folder(history USES api)
heliostat_folder(backend USES api net)
heliostat_folder(engine USES backend history plan ray)
heliostat_folder(kube USES backend)
heliostat_folder(local USES backend)
heliostat_folder(cli USES engine kube local)

heliostat_program(heliostat src/cli/main.cc cli)
heliostat_unit_tests()
