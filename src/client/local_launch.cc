#include "client/local_launch.h"

#include <algorithm>

#include "api/cluster/spec.h"
#include "api/job/spec.h"
#include "backends/local/gpus.h"
#include "backends/local/interpreter.h"
#include "backends/local/supervisor/namespaces.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

constexpr std::string_view kWithoutIsolation =
    "pods share this machine's host name and loopback address, Ray's ports differ from the "
    "manifest's, and mount paths work in commands, variables and the entrypoint but not inside "
    "programs";

std::vector<ClusterSpec> ClustersIn(const ManifestSet& set) {
  std::vector<ClusterSpec> clusters;
  for (const Manifest& manifest : set.manifests) {
    if (const JsonView spec = OwnClusterSpec(manifest.kind, manifest.object); spec.exists())
      clusters.push_back(ClusterSpec::Read(spec, {}));
  }
  return clusters;
}

Result<Isolation> ChooseIsolation(std::string asked, Strings& notes) {
  if (asked.empty()) asked = GetEnv("HELIOSTAT_ISOLATION");
  if (!asked.empty() && NameOf(IsolationNamed(asked)) != asked) {
    return Fail(Code::kInvalid, "HELIOSTAT_ISOLATION is \"{}\"; it takes namespaces or none",
                asked);
  }
  const Result<> possible = asked == "none" ? Fail(Code::kInvalid, "") : CheckNamespaces();
  if (asked == "namespaces") TRY(Within("cannot use isolation namespaces", possible));
  if (!possible) {
    const std::string cause = asked.empty() ? Format(" ({})", possible.error().message) : "";
    notes.push_back(Format("isolation none{}: {}", cause, kWithoutIsolation));
    return Isolation::kNone;
  }
  if (const Result<> outbound = CheckOutbound(); !outbound) {
    notes.push_back(
        Format("outbound connections, such as pip's, do not work: {}", outbound.error().message));
  }
  return Isolation::kNamespaces;
}

// --python overrides the Pythons in the config file.
Result<> ChoosePythons(const std::string& asked, const std::vector<ClusterSpec>& clusters,
                       Launch& launch) {
  for (ImageRule& rule : launch.images) {
    if (!asked.empty()) rule.python.clear();
    if (rule.python.empty()) continue;
    TRY_ASSIGN(rule.python, FindPython(rule.python));
  }
  const Result<Path> usual = FindPython(asked);
  // A helper's image, such as busybox, needs no Python of its own.
  launch.python =
      usual.value_or(launch.RuleFor(clusters.front().head.ray_container()["image"].Text()).python);
  if (launch.python.empty()) TRY(usual);
  return {};
}

Result<> CheckImages(const std::vector<ClusterSpec>& clusters, const Launch& launch,
                     const Home& home, Strings& notes) {
  std::map<Path, std::string> versions;
  for (const ClusterSpec& cluster : clusters) {
    for (const GroupSpec& group : cluster.Groups()) {
      const std::string image = group.ray_container()["image"].Text();
      const ImageRule rule = launch.RuleFor(image);
      if (!rule.directory.empty() && !IsDirectory(rule.directory)) {
        return Fail(Code::kNotFound, "{}: workingDir {} is not a folder", home.config().native(),
                    rule.directory.native());
      }
      std::string& version = versions[rule.python];
      if (version.empty()) {
        TRY_ASSIGN(version, CheckRay(rule.python, launch.Variables(), home.checked_pythons()));
      }
      if (rule.python != launch.python)
        notes.push_back(Format("image {}: {} is used instead", image, rule.python.native()));
      const std::string wanted = cluster.fields["rayVersion"].Text();
      if (!wanted.empty() && !(version + ".").starts_with(wanted + ".")) {
        notes.push_back(Format("rayVersion: {} is asked for, but {} has Ray {}", wanted,
                               rule.python.native(), version));
      }
    }
  }
  return {};
}

void NoteGpus(const std::vector<ClusterSpec>& clusters, const Strings& gpus, Strings& notes) {
  int64_t wanted = 0;
  for (const ClusterSpec& cluster : clusters) {
    for (const GroupSpec& group : cluster.Groups()) {
      const auto limit = ReadAmount(group.ray_container()["resources"]["limits"]["nvidia.com/gpu"]);
      const int64_t each = ParseInt(group.fields["rayStartParams"]["num-gpus"].Text())
                               .value_or(limit.value_or(Quantity()).RoundUp());
      wanted += std::clamp<int64_t>(each, 0, INT32_MAX) * group.DesiredPods();
    }
  }
  if (!gpus.empty() && wanted > std::ssize(gpus)) {
    notes.push_back(Format("nvidia.com/gpu: {} are requested, so pods share this machine's {}",
                           wanted, Count(std::ssize(gpus), "GPU")));
  }
}

}  // namespace

Result<Launch> LaunchOptions::Capture() const {
  TRY_ASSIGN(Launch launch, Launch::Capture());
  TRY_ASSIGN(EnvOptions::Variables given, env.Read());
  launch.overrides = std::move(given.values);
  launch.secret_names.merge(given.secret_names);
  return launch;
}

Result<Launch> Recheck(Launch launch, const ManifestSet& set, Strings& notes) {
  if (!IsDirectory(launch.directory))
    return Fail(Code::kNotFound, "the job ran in {}, which is gone", launch.directory.native());
  TRY_ASSIGN(const Home home, Home::Open());
  TRY(CheckImages(ClustersIn(set), launch, home, notes));
  TRY(ChooseIsolation(std::string(NameOf(launch.isolation)), notes));
  return launch;
}

Result<Launch> ChooseLaunch(const LaunchOptions& options, const ManifestSet& set,
                            const Listener& listener, Strings& notes) {
  const std::vector<ClusterSpec> clusters = ClustersIn(set);
  TRY_ASSIGN(const Home home, Home::Open());
  TRY_ASSIGN(LocalConfig config, LocalConfig::LoadOrLastGood(home, listener.on_notice));
  TRY_ASSIGN(Launch launch, options.Capture());
  launch.images = std::move(config.images);
  launch.claims = std::move(config.claims);
  TRY(ChoosePythons(options.python, clusters, launch));
  TRY(CheckImages(clusters, launch, home, notes));
  TRY_ASSIGN(launch.isolation, ChooseIsolation(options.isolation, notes));
  launch.gpus = FindGpus();
  NoteGpus(clusters, launch.gpus, notes);
  return launch;
}

}  // namespace heliostat
