# Two precompiled headers, one for the product and one for its tests, and the compiler's cache.

set(common_headers
  <algorithm> <chrono> <coroutine> <expected> <filesystem> <functional> <list> <map> <memory>
  <optional> <set> <span> <string> <string_view> <variant> <vector>
  <boost/json/value.hpp> <fmt/core.h>)

add_library(precompiled OBJECT cmake/precompiled.cc)
target_precompile_headers(precompiled PRIVATE ${common_headers})
add_library(precompiled_for_tests OBJECT cmake/precompiled.cc)
target_precompile_headers(precompiled_for_tests PRIVATE ${common_headers} <gmock/gmock.h>)
target_link_libraries(precompiled_for_tests PRIVATE GTest::gmock)

# With these settings, ccache serves one checkout from what another has compiled.
#
# A precompiled header contains its checkout's path, so each checkout must compile its own. The
# launcher is therefore set after the two targets above. ccache leaves the precompiled headers out
# of its hash, but still hashes every header that went into them.
find_program(CCACHE ccache)
if(CCACHE)
  set(pch_files "CMakeFiles/precompiled.dir/cmake_pch.hxx.pch")
  string(APPEND pch_files ":CMakeFiles/precompiled_for_tests.dir/cmake_pch.hxx.pch")
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_DEPEND=1
    CCACHE_IGNOREHEADERS=${pch_files}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  # CMake's usual flags pass an absolute path after -Xclang, where ccache does not rewrite it.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -include-pch <PCH_FILE>)
endif()
