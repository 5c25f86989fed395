#include "local/supervisor/namespaces.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/process.h"
#include "local/supervisor/network.h"

namespace heliostat {

Result<Isolation> Isolate(const PodRecipe& recipe) {
  Isolation isolation{.uid = geteuid(), .gid = getegid()};
  TRY_ASSIGN(isolation.network_lease, JoinNetwork(recipe.network, recipe.address));
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) {
    return FailFromErrno("make a mount namespace");
  }
  for (const std::string& folder : recipe.memory_folders) {
    TRY(MakeDirectories(folder));
    if (mount("tmpfs", folder.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, "mode=1777") != 0) {
      return FailFromErrno("mount memory at", folder);
    }
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return isolation;
}

void ReleaseMemoryFolders(const PodRecipe& recipe) {
  for (const std::string& folder : recipe.memory_folders) umount2(folder.c_str(), MNT_DETACH);
}

std::string ToolPath(const std::string& path) { return path + ":/usr/sbin:/usr/bin:/sbin:/bin"; }

Result<> CheckIsolation() {
  const std::string path = ToolPath(GetEnv("PATH"));
  for (const auto& [program, package] :
       StringMap{{"bwrap", "bubblewrap"}, {"ip", "iproute2"}, {"nsenter", "util-linux"}}) {
    if (FindProgram(program, path)) continue;
    return Fail(Code::kNotFound, "local pods need `{}`; install the package {}", program, package);
  }
  const Result<> trial = RunToEnd(
      {.argv = {FindProgram("bwrap", path).value_or(""), "--dev-bind", "/", "/", "--unshare-pid",
                "--unshare-net", "--proc", "/proc", "/bin/sh", "-c", ":"}});
  if (trial) return {};
  return Fail(Code::kDenied, "local pods need user namespaces, which this machine refuses: {}",
              trial.error().message);
}

}  // namespace heliostat
