#include "backends/local/loopback/loopback_pod.h"

#include <algorithm>

#include "api/core/name_rules.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "api/service/serve_config.h"
#include "backends/local/addresses.h"
#include "backends/local/loopback/translation.h"
#include "backends/local/pod_environment.h"
#include "backends/local/pod_values.h"
#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr std::string_view kRayShim =
#include "embedded/heliostat_loopback.py.inc"
    ;

// The offset of each of the head's ports in the cluster's PortBlock.
enum HeadPort : uint8_t { kGcs, kDashboard, kClient, kServe };

Result<> Link(const Path& link, const Path& target) {
  TRY(MakeDirectories(link.parent_path()));
  std::error_code error;
  if (std::filesystem::read_symlink(link, error) == target) return {};
  std::filesystem::create_symlink(target, link, error);
  if (error)
    return Fail(Code::kUnavailable, "cannot make the link {}: {}", link.native(), error.message());
  return {};
}

void AddHost(const std::string& name, const std::map<int, int>& ports, StringMap& replacements) {
  replacements[name] = kLoopbackAddress;
  for (const auto& [declared, real] : ports) {
    replacements[Format("{}:{}", name, declared)] = Format("{}:{}", kLoopbackAddress, real);
  }
}

void AdaptHandler(Json& handler, const StringMap& replacements) {
  Strings command = WithoutRayStop(JsonView(handler)["exec"]["command"].TextItems());
  for (std::string& word : command) word = Translate(word, replacements);
  if (!command.empty()) At(handler, {"exec", "command"}) = ToJson(command);
}

}  // namespace

// A Unix socket's path is limited to 103 bytes, and Ray appends 68 to the path of its folder.
Path AliasOf(const std::string& pod_uid) {
  return "/tmp/heliostat-" + Hex(Sha256(pod_uid)).substr(0, 12);
}

LoopbackPod::LoopbackPod(const Object& pod, const Object& cluster, const PodFolder& folder,
                         Loopback& loopback)
    : pod_(pod), cluster_(cluster), folder_(folder), loopback_(loopback) {
  const JsonView head = cluster["spec"]["headGroupSpec"];
  const JsonView ray = head["template"]["spec"]["containers"][0];
  const auto declare = [&](HeadPort place, const char* flag, const char* name, int usual) {
    head_ports_[ResolvePort(head["rayStartParams"][flag], ray).value_or(usual)] =
        loopback.cluster_ports + place;
    if (const auto named = ResolvePort(Json(name), ray))
      head_ports_[*named] = loopback.cluster_ports + place;
  };
  declare(kGcs, "port", "gcs-server", 6379);
  declare(kDashboard, "dashboard-port", "dashboard", 8265);
  declare(kClient, "ray-client-server-port", "client", 10001);

  if (const Result<Json> options = ParseJson(cluster.Annotation(annotation::kProxyOptions)))
    head_ports_[static_cast<int>(ProxyPortOf(*options))] = loopback.cluster_ports + kServe;
  if (IsHead(pod)) loopback.ports = head_ports_;
  const std::optional<int64_t> agent =
      RayStartNumber(pod["spec"]["containers"][0], "dashboard-agent-listen-port");
  loopback.ports[static_cast<int>(agent.value_or(52365))] = loopback.own_ports;
  loopback.alias = AliasOf(pod.uid());
}

Result<> LoopbackPod::MakeAlias() const {
  TRY(MakeDirectories(folder_.files() / "ray"));
  return Link(loopback_.alias, folder_.files());
}

Result<> LoopbackPod::Adapt(ContainerRecipe& container, StringMap& own) {
  TRY_ASSIGN(StringMap replacements, LinkMounts(container));
  Overlay(replacements, AddressesIn(own));
  container.directory = Translate(container.directory.native(), replacements);
  for (auto& [name, value] : own) value = Translate(value, replacements);
  const std::string gcs_port = std::to_string(loopback_.cluster_ports + kGcs);
  if (own.contains("RAY_PORT")) own["RAY_PORT"] = gcs_port;

  container.argv = WithoutRayStop(std::move(container.argv));
  for (std::string& word : container.argv) word = Translate(word, replacements);
  if (container.name == "wait-gcs-ready") {
    container.argv = {"bash", "-c", "until (: </dev/tcp/$0/$1) 2>/dev/null; do sleep 0.1; done",
                      std::string(kLoopbackAddress), gcs_port};
  }
  for (auto& [name, field] : MakeObject(container.spec)) {
    if (name.ends_with("Probe")) AdaptHandler(field, replacements);
    if (name != "lifecycle") continue;
    for (auto& hook : MakeObject(field)) AdaptHandler(hook.value(), replacements);
  }
  container.replacements = replacements;
  if (container.name == pod_["spec"]["containers"][0]["name"].Text())
    loopback_.replacements = std::move(replacements);
  return {};
}

// The symlinks mirror the tree of mount paths, so that relative paths between mounts still work.
// The resulting paths add no character that a shell would treat specially.
Result<StringMap> LoopbackPod::LinkMounts(ContainerRecipe& container) const {
  const Path root = loopback_.alias / "mounts" / container.name;
  std::vector<Mount> mounts = std::exchange(container.mounts, {});
  std::ranges::sort(mounts, {}, &Mount::target);
  StringMap replacements = {{"/tmp/ray", loopback_.alias / "ray"}};
  for (size_t index = 0; index < mounts.size(); ++index) {
    const Mount& mount = mounts[index];
    if (mount.target == "/tmp/ray" || mount.target == "/dev/shm") continue;
    const auto encloses = [&](const Mount& other) { return IsWithin(mount.target, other.target); };
    // Put a nested mount's link in a separate tree, or it could be created in the user's folder.
    const bool is_nested = std::ranges::any_of(std::span(mounts).first(index), encloses);
    const Path link = Path(is_nested ? Format("{}.{}", root.native(), index) : root.native()) /
                      mount.target.relative_path();
    if (!Exists(mount.source)) TRY(MakeDirectories(mount.source, 0755));
    TRY(Link(link, mount.source));
    replacements[mount.target] = link;
  }
  const bool is_mounted =
      Translate(container.directory.native(), replacements) != container.directory;
  if (!is_mounted && !IsDirectory(container.directory)) {
    replacements[container.directory] = root / container.directory.relative_path();
    TRY(MakeDirectories(replacements[container.directory]));
  }
  return replacements;
}

StringMap LoopbackPod::AddressesIn(const StringMap& own) const {
  StringMap replacements;
  AddHost("host.heliostat.internal", {}, replacements);
  AddHost("127.0.0.1", loopback_.ports, replacements);
  AddHost("localhost", loopback_.ports, replacements);
  replacements.erase("localhost");
  const std::string service =
      cluster_["spec"]["headGroupSpec"]["headService"]["metadata"]["name"].Text(cluster_.name() +
                                                                                "-head-svc");
  for (const std::string& name : NamesInCluster(service, pod_.ns()))
    AddHost(name, head_ports_, replacements);

  // Find the other hosts of the pod's replica by name, because those pods may not exist yet.
  const std::string subdomain = "." + pod_["spec"]["subdomain"].Text();
  for (const auto& [variable, value] : own) {
    for (const std::string& address : Split(value, ',')) {
      const std::string host(Cut(address, ":").before);
      if (subdomain != "." && host.ends_with(subdomain) && !CheckDnsName(host))
        AddHost(host, {}, replacements);
    }
  }
  return replacements;
}

Result<> LoopbackPod::Confine(const Path& python, const Path& shims, const std::string& token,
                              StringMap& environment) {
  const Path script = shims / kShimPrograms / "heliostat_loopback.py";
  TRY(ReplaceFile(script, kRayShim));
  const int ports = loopback_.cluster_ports;
  Strings command = {python, script, loopback_.alias / "ray"};
  for (const int port : {loopback_.own_ports, ports + kGcs, ports + kDashboard, ports + kClient})
    command.push_back(std::to_string(port));
  TRY(WriteRayScript(shims, command, command));
  Overlay(environment, {{"RAY_TMPDIR", loopback_.alias},
                        // Without this, Ray replaces 127.0.0.1 with the LAN address.
                        {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0"},
                        {"DASHBOARD_METRIC_PORT", "0"},
                        {"AUTOSCALER_METRIC_PORT", "0"},
                        {"RAY_AUTH_MODE", "token"}});
  if (environment.emplace("RAY_AUTH_TOKEN", token).second) loopback_.token = token;
  return {};
}

}  // namespace heliostat
