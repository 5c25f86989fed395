#include "backends/local/pod_environment.h"

#include <sys/resource.h>

#include <algorithm>

#include "backends/local/addresses.h"

namespace heliostat {
namespace {

constexpr std::string_view kFastStart =
#include "embedded/heliostat_fast_start.py.inc"
    ;
constexpr std::string_view kRelay =
#include "embedded/heliostat_relay.py.inc"
    ;
constexpr std::string_view kSetupWorker =
#include "embedded/heliostat_setup_worker.py.inc"
    ;

constexpr std::string_view kStartHook = "heliostat_fast_start.hook";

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

// A RAY_START_HOOK that the user sets takes precedence, and an empty one disables fast start.
void AddFastStart(const Path& folder, StringMap& variables) {
  if (const auto own = variables.find("RAY_START_HOOK"); own != variables.end()) {
    if (own->second.empty()) variables.erase(own);
    return;
  }
  variables["RAY_START_HOOK"] = kStartHook;
  std::string& path = variables["PYTHONPATH"];
  path += (path.empty() ? "" : ":") + (folder / "hook").native();
}

}  // namespace

Result<> WriteRayScript(const Path& folder, const Strings& command) {
  // The script restores PYTHONPATH, which a container's command may reset before `ray start`.
  constexpr std::string_view kScript = R"(#!/bin/sh
if [ "$RAY_START_HOOK" = {0} ]; then
  case :$PYTHONPATH: in *:{1}:*) ;; *) export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{1} ;; esac
fi
exec {2} "$@"
)";
  return ReplaceFile(
      folder / "ray",
      Format(kScript, kStartHook, ShellQuote((folder / "hook").native()), ShellJoin(command)),
      0700);
}

Result<> WriteShims(const Path& python, const Path& folder) {
  TRY(MakeDirectories(folder / "hook"));
  TRY(ReplaceFile(folder / "hook/heliostat_fast_start.py", kFastStart));
  TRY(ReplaceFile(folder / "hook/heliostat_relay.py", kRelay));
  TRY(ReplaceFile(folder / "hook/heliostat_setup_worker.py", kSetupWorker));
  const Path bin = python.parent_path();
  const std::string script = Format("#!/bin/sh\nexec {} \"$@\"\n", ShellQuote(python.native()));
  for (const char* name : {"python", "python3"}) {
    std::error_code error;
    if (!std::filesystem::equivalent(bin / name, python, error))
      TRY(ReplaceFile(folder / name, script, 0700));
  }
  TRY(WriteRayScript(folder, Exists(bin / "ray") ? Strings{bin / "ray"}
                                                 : Strings{python, "-m", "ray.scripts.scripts"}));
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
  AddFastStart(folder, variables);
  return variables;
}

}  // namespace heliostat
