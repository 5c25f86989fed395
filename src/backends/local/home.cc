#include "backends/local/home.h"

#include "base/os/user_folders.h"

namespace heliostat {

Result<Home> Home::Open() {
  const Path chosen = GetEnv("HELIOSTAT_HOME");
  const Path root = chosen.empty() ? UserStateFolder() : chosen;
  if (root.empty())
    return Fail(Code::kInvalid, "set HELIOSTAT_HOME or HOME, so that jobs can be stored");
  TRY(MakeDirectories(root));
  std::error_code error;
  const Path real = std::filesystem::canonical(root, error);
  if (error) return Fail(Code::kUnavailable, "cannot use {}: {}", root.native(), error.message());
  const Path settings = UserConfigFolder();
  return Home(real, (chosen.empty() && !settings.empty() ? settings : real) / "config.yaml");
}

}  // namespace heliostat
