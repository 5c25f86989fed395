#include "backends/local/pod_environment.h"

#include <sys/resource.h>

#include <algorithm>

#include "backends/local/addresses.h"
#include "plan/pods/fast_start.h"

namespace heliostat {
namespace {

std::string PathPrefix(const Path& python, const Path& folder) {
  return Format("{}:{}", folder.native(), python.parent_path().native());
}

// `ray start` is preceded by a `ulimit`, which fails above the hard limit.
std::string OpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::to_string(std::min<rlim_t>(limit.rlim_max, 65536));
}

// Extends no_proxy. Otherwise requests for other pods and for cloud metadata would go to the proxy.
void BypassProxies(StringMap& variables) {
  const auto names_proxy = [](const auto& variable) {
    return Lower(variable.first).ends_with("_proxy");
  };
  if (std::ranges::none_of(variables, names_proxy)) return;
  std::string exempt = Lookup(variables, variables.contains("no_proxy") ? "no_proxy" : "NO_PROXY");
  if (exempt == "*") return;
  exempt += Format("{}localhost,127.0.0.1,{},.svc,.cluster.local,{},metadata.google.internal",
                   exempt.empty() ? "" : ",", kPodSubnet, kMetadataAddress);
  variables["no_proxy"] = variables["NO_PROXY"] = exempt;
}

// An empty RAY_START_HOOK turns fast start off. Ray itself would fail on it.
void ReadEmptyStartHook(StringMap& variables) {
  const auto hook = variables.find("RAY_START_HOOK");
  if (hook == variables.end() || !hook->second.empty()) return;
  variables.erase(hook);
  variables[std::string(kFastStartVariable)] = "false";
}

}  // namespace

Result<> WriteRayScript(const Path& folder, const Strings& start, const Strings& otherwise) {
  constexpr std::string_view kScript = R"(#!/bin/sh
if [ "$1" = start ]; then exec {} "$@"; fi
exec {} "$@"
)";
  return ReplaceFile(folder / "ray", Format(kScript, ShellJoin(start), ShellJoin(otherwise)), 0700);
}

Result<> WriteShims(const Path& python, const Path& folder) {
  const Path programs = folder / kShimPrograms;
  TRY(MakeDirectories(programs));
  for (const SourceFile& file : FastStartFiles()) TRY(ReplaceFile(programs / file.name, file.text));
  const Path bin = python.parent_path();
  const std::string script = Format("#!/bin/sh\nexec {} \"$@\"\n", ShellQuote(python.native()));
  for (const char* name : {"python", "python3"}) {
    std::error_code error;
    if (!std::filesystem::equivalent(bin / name, python, error))
      TRY(ReplaceFile(folder / name, script, 0700));
  }
  TRY(WriteRayScript(
      folder, {python, programs / kFastStartMain},
      Exists(bin / "ray") ? Strings{bin / "ray"} : Strings{python, "-m", "ray.scripts.scripts"}));
  // /etc/profile resets PATH in a login shell, and bash reads BASH_ENV afterwards.
  const std::string folders = ShellQuote(PathPrefix(python, folder));
  return ReplaceFile(folder / "bash_env",
                     Format("case $PATH in *{0}*) ;; *) PATH={0}:$PATH ;; esac\n", folders));
}

StringMap BuildEnvironment(const Launch& launch, const Path& python, const Path& folder,
                           const StringMap& own) {
  StringMap variables = {
      {"BASH_ENV", folder / "bash_env"},
      {"RAY_START_ULIMIT_OPEN_FILES", OpenFileLimit()},
      // The newest Ray requires a token by default, but no other user can reach this network.
      {"RAY_AUTH_MODE", "disabled"},
      // gRPC's own resolver queries DNS even for names that are in /etc/hosts.
      {"GRPC_DNS_RESOLVER", "native"},
      // gRPC's fork handlers race with its threads, and crash the server of a Ray Client session.
      {"GRPC_ENABLE_FORK_SUPPORT", "0"},
      // Ray would start a worker for each CPU that the manifest asks for, used or not.
      {"RAY_enable_worker_prestart", "0"},
      {"RAY_prestart_worker_first_driver", "0"},
  };
  Overlay(variables, launch.inherited);
  Overlay(variables, own);
  Overlay(variables, launch.overrides);

  Strings path = {PathPrefix(python, folder)};
  if (own.contains("PATH") || launch.overrides.contains("PATH")) path.push_back(variables["PATH"]);
  path.push_back(launch.inherited.contains("PATH") ? Lookup(launch.inherited, "PATH")
                                                   : "/usr/bin:/bin");
  variables["PATH"] = Join(path, ":");
  variables["RAY_USAGE_STATS_ENABLED"] = "0";
  variables["RAY_USAGE_STATS_REPORT_URL"] = "disabled";  // Ray reports an opt-out too.
  BypassProxies(variables);
  ReadEmptyStartHook(variables);
  return variables;
}

}  // namespace heliostat
