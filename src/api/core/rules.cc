#include "api/rules.h"

#include <set>

#include "base/encoding.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

void CheckUniqueName(const Field& name, std::set<std::string>& taken) {
  name.CheckName(CheckDnsLabel(name.Text()));
  if (!taken.insert(name.Text()).second)
    name.Under("DuplicateName").Report("\"{}\" is used twice", name.Text());
}

void CheckMounts(const Field& mounts, const std::set<std::string>& volumes) {
  std::set<std::string> paths;
  for (const Field& mount : mounts.Children()) {
    if (const std::string name = mount["name"].Text(); !volumes.contains(name)) {
      mount["name"].Report("the pod has no volume \"{}\"{}", name,
                           Suggestion(name, Strings(volumes.begin(), volumes.end())));
    }
    if (!paths.insert(mount["mountPath"].Text()).second) {
      mount["mountPath"].Report("is mounted twice");
    }
    mount["subPath"].Check(CheckRelativePath(mount["subPath"].Text()));
  }
}

void CheckResources(const Field& resources) {
  for (const Field& request : resources["requests"].Children()) {
    const std::string limit = resources["limits"][request.step()].ScalarText();
    const std::optional<Quantity> asked = Quantity::Parse(request.ScalarText());
    const std::optional<Quantity> allowed = Quantity::Parse(limit);
    if (asked && allowed && *allowed < *asked) request.Report("is above its limit of {}", limit);
  }
}

void CheckEnv(const Field& env) {
  for (const Field& variable : env.Children()) {
    if (const std::string name = variable["name"].Text(); name.empty() || name.contains('=')) {
      variable["name"].Report("must not be empty or contain '='");
    }
    if (!variable["value"].Text().empty() && variable["valueFrom"].exists()) {
      variable["valueFrom"].Report("cannot be given together with value");
    }
  }
}

}  // namespace

void CheckLabels(const Field& labels) {
  for (const Field& label : labels.Children()) {
    label.CheckName(CheckLabelKey(label.step()), "the key");
    label.CheckName(CheckLabelValue(label.Text()));
  }
}

void CheckPodRules(const Field& pod_spec, const Strings& added_volumes) {
  std::set<std::string> volumes;
  for (const Field& volume : pod_spec["volumes"].Children()) {
    CheckUniqueName(volume["name"], volumes);
    for (const char* source : {"configMap", "secret", "downwardAPI"}) {
      for (const Field& item : volume[source]["items"].Children()) {
        item["path"].Check(CheckRelativePath(item["path"].Text()));
      }
    }
  }
  volumes.insert(added_volumes.begin(), added_volumes.end());
  if (pod_spec["containers"].Items().empty()) {
    pod_spec["containers"].Report("needs at least one container");
  }
  std::set<std::string> containers;
  for (const char* list : {"initContainers", "containers"}) {
    for (const Field& container : pod_spec[list].Children()) {
      CheckUniqueName(container["name"], containers);
      CheckMounts(container["volumeMounts"].Under("InvalidMount"), volumes);
      CheckResources(container["resources"].Under("RequestAboveLimit"));
      CheckEnv(container["env"]);
    }
  }
  for (const char* name : {"hostname", "subdomain"}) {
    if (!pod_spec[name].Text().empty())
      pod_spec[name].CheckName(CheckDnsLabel(pod_spec[name].Text()));
  }
}

void CheckDataRules(const Field& text, const Field& base64) {
  constexpr size_t kMaxBytes = size_t{1} << 20U;
  size_t total = 0;
  const auto check = [&](const Field& entry, size_t bytes) {
    entry.CheckName(CheckDataKey(entry.step()), "the key");
    if (total <= kMaxBytes && total + bytes > kMaxBytes) {
      entry.Report("takes the data over Kubernetes' limit of 1 MiB");
    }
    total += bytes;
  };
  for (const Field& entry : text.Children()) check(entry, entry.Text().size());
  for (const Field& entry : base64.Children()) {
    const std::optional<std::string> bytes = DecodeBase64(entry.Text());
    if (!bytes) entry.Report("must be base64; plain text goes under {}", text.step());
    check(entry, bytes ? bytes->size() : 0);
  }
}

}  // namespace heliostat
