#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include "backends/local/supervisor/namespaces.h"
#include "base/os/process.h"

namespace heliostat {

Result<Namespaces> EnterNamespaces(const PodRecipe& recipe) {
  Namespaces namespaces{.uid = geteuid(), .gid = getegid()};
  TRY_ASSIGN(namespaces.network_lease, JoinNetwork(recipe.network, recipe.address));
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) {
    return FailFromErrno("make a mount namespace");
  }
  for (const std::string& folder : recipe.memory_folders) {
    TRY(MakeDirectories(folder));
    if (mount("tmpfs", folder.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, "mode=1777") != 0) {
      return FailFromErrno("mount memory at", folder);
    }
  }
  return namespaces;
}

void ReleaseMemoryFolders(const PodRecipe& recipe) {
  for (const std::string& folder : recipe.memory_folders) umount2(folder.c_str(), MNT_DETACH);
}

Result<> CheckNamespaces() {
  const std::string path = ToolPath(GetEnv("PATH"));
  for (const auto& [program, package] :
       StringMap{{"bwrap", "bubblewrap"}, {"ip", "iproute2"}, {"nsenter", "util-linux"}}) {
    if (FindProgram(program, path)) continue;
    return Fail(Code::kNotFound, "`{}` is missing; install the package {}", program, package);
  }
  const Result<> trial = RunToEnd(
      {.argv = {FindProgram("bwrap", path).value_or(""), "--dev-bind", "/", "/", "--unshare-pid",
                "--unshare-net", "--proc", "/proc", "/bin/sh", "-c", ":"}});
  if (trial) return {};
  return Fail(Code::kDenied, "this machine refuses user namespaces: {}", trial.error().message);
}

}  // namespace heliostat
