#include "local/pod_preparation.h"

#include <algorithm>
#include <map>

#include "api/labels.h"
#include "api/name_rules.h"
#include "local/launch.h"
#include "local/pod_environment.h"
#include "local/pod_volumes.h"

namespace heliostat {
namespace {

Path Absolute(const std::string& path) {
  const Path normal = ("/" / Path(path)).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

class Preparer {
 public:
  Preparer(const Object& pod, const Placement& placement, const ObjectFinder& find)
      : pod_(pod),
        placement_(placement),
        cluster_(find(Kind::kRayCluster, pod.Label(label::kCluster))),
        secret_(find(Kind::kSecret, cluster_.Annotation(annotation::kLaunch))),
        values_(pod, placement.address, find) {}

  Result<PodRecipe> Run() && {
    const JsonView spec = pod_["spec"];
    TRY_ASSIGN(launch_, Launch::FromSecret(secret_));
    TRY(PrepareImageStandIn(launch_, stand_in_));
    recipe_ = {.hostname = spec["hostname"].Text(pod_.name()),
               .address = placement_.address,
               .network = placement_.network,
               .mount_points = placement_.mount_points,
               .restart_policy = spec["restartPolicy"].Text("Always"),
               .grace = Seconds(spec["terminationGracePeriodSeconds"].Int().value_or(30)),
               .umask = launch_.umask,
               .memory_folders = {files_ / "shm"}};
    for (const JsonView volume : spec["volumes"].Items()) {
      const std::string name = volume["name"].Text();
      TRY_ASSIGN(volumes_[name], Within("volume " + name,
                                        PrepareVolume(volume, values_, files_ / "volumes" / name)));
      if (volumes_[name].in_memory) recipe_.memory_folders.push_back(volumes_[name].path);
    }
    for (const JsonView container : spec["initContainers"].Items()) {
      TRY_ASSIGN(recipe_.init_containers.emplace_back(),
                 PrepareContainer(container, container["restartPolicy"].exists()));
    }
    for (const JsonView container : spec["containers"].Items()) {
      TRY_ASSIGN(recipe_.containers.emplace_back(), PrepareContainer(container, true));
    }
    return std::move(recipe_);
  }

 private:
  Result<ContainerRecipe> PrepareContainer(JsonView spec, bool keeps_running) {
    TRY_ASSIGN(const StringMap own, values_.Environment(spec));
    ContainerRecipe container{.name = spec["name"].Text(),
                              .environment = BuildEnvironment(launch_, stand_in_, own),
                              .directory = launch_.directory,
                              .spec = spec.json()};
    container.environment["HOSTNAME"] = recipe_.hostname;
    for (const char* list : {"command", "args"}) {
      for (const std::string& word : spec[list].TextItems())
        container.argv.push_back(ExpandVariables(word, own));
    }
    if (container.argv.empty()) {
      // Only its image knows what to run, so it merely holds its place.
      container.argv = {"sleep", keeps_running ? "2147483647" : "0"};
      container.spec = JsonObject{{"restartPolicy", spec["restartPolicy"].json()}};
    }
    for (const JsonView mount : spec["volumeMounts"].Items()) {
      TRY_ASSIGN(container.mounts.emplace_back(), PrepareMount(mount, own));
    }
    AddOwnMounts(spec, container);
    return container;
  }

  Result<Mount> PrepareMount(JsonView spec, const StringMap& variables) {
    const Volume& volume = volumes_[spec["name"].Text()];
    const std::string part =
        spec["subPath"].Text(ExpandVariables(spec["subPathExpr"].Text(), variables));
    if (const Complaint complaint = CheckInnerPath(part)) {
      return Fail(Code::kInvalid, "subPath \"{}\" {}", part, *complaint);
    }
    return Mount{part.empty() ? volume.path : volume.path / part,
                 Absolute(spec["mountPath"].Text()), volume.read_only || spec["readOnly"].IsTrue()};
  }

  // What an image or a container runtime would provide. The manifest's own mounts come first.
  void AddOwnMounts(JsonView spec, ContainerRecipe& container) const {
    const auto add = [&](const Path& source, const Path& target, bool read_only = false) {
      if (std::ranges::count(container.mounts, target, &Mount::target) > 0) return;
      container.mounts.push_back({source, target, read_only});
    };
    add(placement_.network / "hosts", "/etc/hosts", true);
    add(placement_.network / "resolv.conf", "/etc/resolv.conf", true);
    add(files_ / "shm", "/dev/shm");
    // Nodes that share Ray's folder take each other's sockets and unpacked code.
    add(files_ / "ray", "/tmp/ray");
    for (const char* name : {"RAY_TMPDIR", "TMPDIR"}) {
      const std::string parent = Lookup(container.environment, name);
      if (!parent.empty()) add(files_ / "ray", Absolute(parent) / "ray");
    }
    const std::string chosen =
        cluster_["spec"]["headGroupSpec"]["rayStartParams"]["temp-dir"].Text();
    if (chosen.starts_with('/')) add(files_ / "ray", Absolute(chosen));

    if (spec["workingDir"].Text().empty()) return;
    container.directory = Absolute(spec["workingDir"].Text());
    const auto holds_it = [&](const Mount& mount) {
      return IsWithin(container.directory, mount.target);
    };
    if (!IsDirectory(container.directory) && std::ranges::none_of(container.mounts, holds_it)) {
      add(files_ / "working" / container.name, container.directory);
    }
  }

  const Object& pod_;
  const Placement& placement_;
  Object cluster_;
  Object secret_;
  PodValues values_;
  Path files_ = placement_.folder.files();
  Path stand_in_ = files_ / "bin";
  Launch launch_;
  std::map<std::string, Volume> volumes_;
  PodRecipe recipe_;
};

}  // namespace

Result<PodRecipe> PreparePod(const Object& pod, const Placement& placement,
                             const ObjectFinder& find) {
  return Preparer(pod, placement, find).Run();
}

}  // namespace heliostat
