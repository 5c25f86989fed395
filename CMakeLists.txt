cmake_minimum_required(VERSION 3.25)
project(heliostat LANGUAGES CXX)

option(HELIOSTAT_STATIC "Link the programs statically and strip them" OFF)
set(HELIOSTAT_BIN "${CMAKE_BINARY_DIR}/bin" CACHE PATH "Where the programs go")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Folder.cmake)
include(cmake/Embed.cmake)
include(cmake/Simulator.cmake)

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
heliostat_folder(operator USES engine kube)
heliostat_folder(submit USES ray)
heliostat_folder(cli USES local operator submit)

heliostat_embed(local src/local/heliostat_fast_start.py)
heliostat_embed(local src/local/loopback/heliostat_loopback.py)
heliostat_embed(operator deploy/chart/files/fixed.yaml)

heliostat_program(heliostat src/cli/main.cc cli)
heliostat_program(heliostat-submit src/submit/main.cc submit)
heliostat_simulator()
heliostat_unit_tests()
add_subdirectory(tests/fuzz)
add_subdirectory(tests/contract)
