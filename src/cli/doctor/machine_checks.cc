#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>

#include "backends/local/supervisor/namespaces.h"
#include "base/os/process.h"
#include "base/quantity.h"
#include "cli/doctor/checks.h"

namespace heliostat {
namespace {

// A cluster's logs need kLeastBytes, and a runtime env with packages soon needs kAmpleBytes.
constexpr int64_t kLeastBytes = int64_t{100} << 20;
constexpr int64_t kAmpleBytes = int64_t{2} << 30;

struct Restriction {
  std::string_view setting;
  std::string_view refusing;
  std::string_view allowing;
};

constexpr auto kRestrictions = std::to_array<Restriction>({
    {"user.max_user_namespaces", "0", "15000"},
    {"kernel.unprivileged_userns_clone", "0", "1"},
    {"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
});

StringMap ReadKernelSettings() {
  StringMap settings;
  for (const Restriction& restriction : kRestrictions) {
    const Path file = Path("/proc/sys") / Join(Split(restriction.setting, '.'), "/");
    settings.emplace(restriction.setting, Trim(ReadFile(file).value_or("")));
  }
  return settings;
}

bool IsLinux() {
  utsname system{};
  return uname(&system) == 0 && std::string_view(system.sysname) == "Linux";
}

std::string FixForNamespaces(const Error& error) {
  if (!IsLinux())
    return "Only Linux has user namespaces; use a Linux virtual machine if a job needs them";
  if (error.code == Code::kNotFound)
    return "Install bubblewrap, iproute2 and util-linux, as with `sudo apt install bubblewrap`";
  return FixForRefusedNamespaces(ReadKernelSettings());
}

CheckResult ExamineOutbound() {
  const Result<> outbound = CheckOutbound();
  if (outbound)
    return {"outbound", Health::kOk, "pods can make outbound connections, through slirp4netns"};
  const bool is_installed = FindProgram("slirp4netns", ToolPath(GetEnv("PATH"))).has_value();
  return {"outbound", Health::kWarning,
          Format("pods cannot make outbound connections, which pip needs: {}",
                 outbound.error().message),
          is_installed ? "Run `sudo modprobe tun` and `sudo chmod 666 /dev/net/tun`, or start a "
                         "container with `--device /dev/net/tun`"
                       : "Install slirp4netns, as with `sudo apt install slirp4netns`"};
}

// Writes a real file, since checking permissions would miss a quota or a lack of inodes.
Result<> TryWriting(const Path& folder) {
  const Path file = folder / Format("doctor-{}", getpid());
  Result<> written = WriteFile(file, "trial\n");
  unlink(file.c_str());
  return written;
}

}  // namespace

std::string FixForRefusedNamespaces(const StringMap& settings) {
  Strings changes;
  for (const Restriction& restriction : kRestrictions) {
    if (Lookup(settings, restriction.setting) == restriction.refusing)
      changes.push_back(Format("{}={}", restriction.setting, restriction.allowing));
  }
  if (changes.empty()) {
    return "No kernel setting forbids user namespaces, so a container or a security policy "
           "probably does.\n"
           "Run outside it, or have it allow user namespaces and mounts";
  }
  return Format(
      "Allow user namespaces for every program with `sudo sysctl -w {}`,\n"
      "and keep that in a file under /etc/sysctl.d",
      Join(changes, " "));
}

CheckResults ExamineIsolation() {
  const Result<> found = CheckNamespaces();
  if (found) {
    return {{"namespaces", Health::kOk, "pods get their own addresses, host names and mounts"},
            ExamineOutbound()};
  }
  return {
      {"namespaces", Health::kWarning,
       Format("pods will run with isolation `none`: {}", Join(Words(found.error().message), " ")),
       FixForNamespaces(found.error())},
      {"outbound", Health::kOk, "pods use this machine's own network"}};
}

CheckResult ExamineDisk(const Result<Home>& home) {
  const std::string elsewhere = "set HELIOSTAT_HOME to another folder";
  const std::string allow = "Make the folder writable, or " + elsewhere;
  if (!home) return {"disk", Health::kProblem, home.error().message, allow};
  const std::string& root = home->root().native();
  struct statvfs disk{};
  if (statvfs(root.c_str(), &disk) != 0)
    return {"disk", Health::kProblem, FailFromErrno("measure", root).error().message, allow};

  const auto free = static_cast<int64_t>(disk.f_bavail * disk.f_frsize);
  const auto size = static_cast<int64_t>(disk.f_blocks * disk.f_frsize);
  const std::string room = Format("{} free under {}", FormatBytes(free), root);
  const std::string clear = "Free some space, or " + elsewhere;
  if (free < kLeastBytes) return {"disk", Health::kProblem, "only " + room, clear};
  if (const Result<> written = TryWriting(root); !written)
    return {"disk", Health::kProblem, written.error().message, allow};
  if (free < kAmpleBytes) return {"disk", Health::kWarning, "only " + room, clear};
  if (free < size / 20) {
    return {"disk", Health::kWarning, room + ", but Ray spills nothing to a disk over 95% full",
            clear};
  }
  return {"disk", Health::kOk, room};
}

}  // namespace heliostat
