#include "local/home.h"

namespace heliostat {

Result<Home> Home::Open() {
  Path root = GetEnv("HELIOSTAT_HOME");
  if (const Path state = GetEnv("XDG_STATE_HOME"); root.empty() && state.is_absolute()) {
    root = state / "heliostat";
  }
  if (const Path home = GetEnv("HOME"); root.empty() && !home.empty()) {
    root = home / ".local/state/heliostat";
  }
  if (root.empty())
    return Fail(Code::kInvalid, "set HELIOSTAT_HOME or HOME, so that jobs can be stored");
  TRY(MakeDirectories(root));
  std::error_code error;
  const Path real = std::filesystem::canonical(root, error);
  if (error) return Fail(Code::kUnavailable, "cannot use {}: {}", root.native(), error.message());
  return Home(real);
}

}  // namespace heliostat
