#include "base/os/user_folders.h"

namespace heliostat {
namespace {

Path XdgFolder(const char* variable, std::string_view under_home) {
  if (const Path chosen = GetEnv(variable); chosen.is_absolute()) return chosen / "heliostat";
  const Path home = GetEnv("HOME");
  return home.empty() ? home : home / under_home / "heliostat";
}

}  // namespace

Path UserStateFolder() { return XdgFolder("XDG_STATE_HOME", ".local/state"); }
Path UserConfigFolder() { return XdgFolder("XDG_CONFIG_HOME", ".config"); }
Path UserCacheFolder() { return XdgFolder("XDG_CACHE_HOME", ".cache"); }

}  // namespace heliostat
