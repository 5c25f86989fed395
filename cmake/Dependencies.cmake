if(HELIOSTAT_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(Boost_USE_STATIC_LIBS ON)
  set(OPENSSL_USE_STATIC_LIBS ON)
endif()

# fmt, spdlog, CLI11, Asio and Beast are used as headers alone.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(OpenSSL 3 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)
find_library(Z_LIBRARY z REQUIRED)

# Abseil reads time zones. Debian's CMake package for it names only the shared libraries.
foreach(part time time_zone civil_time int128 base raw_logging_internal spinlock_wait)
  find_library(ABSL_${part}_LIBRARY absl_${part} REQUIRED)
  list(APPEND TIME_ZONE_LIBRARIES ${ABSL_${part}_LIBRARY})
endforeach()
