# g++ 12 destroys temporaries inside co_await expressions twice.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "Heliostat needs clang 19 or later, not ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. ./dev build installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_options(
  -Wall -Wextra -Werror -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections -fstack-protector-strong
  "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
if(LINUX)
  add_link_options(-fuse-ld=lld-19 -Wl,--gc-sections)
elseif(APPLE)
  add_link_options(-Wl,-dead_strip)
endif()
