#include "local/home.h"

namespace heliostat {
namespace {

// Empty if there is neither the variable nor a home folder.
Path XdgFolder(const char* variable, std::string_view under_home) {
  if (const Path chosen = GetEnv(variable); chosen.is_absolute()) return chosen / "heliostat";
  const Path home = GetEnv("HOME");
  return home.empty() ? home : home / under_home / "heliostat";
}

}  // namespace

Result<Home> Home::Open() {
  const Path chosen = GetEnv("HELIOSTAT_HOME");
  const Path root = chosen.empty() ? XdgFolder("XDG_STATE_HOME", ".local/state") : chosen;
  if (root.empty())
    return Fail(Code::kInvalid, "set HELIOSTAT_HOME or HOME, so that jobs can be stored");
  TRY(MakeDirectories(root));
  std::error_code error;
  const Path real = std::filesystem::canonical(root, error);
  if (error) return Fail(Code::kUnavailable, "cannot use {}: {}", root.native(), error.message());
  const Path settings = XdgFolder("XDG_CONFIG_HOME", ".config");
  return Home(real, (chosen.empty() && !settings.empty() ? settings : real) / "config.yaml");
}

}  // namespace heliostat
