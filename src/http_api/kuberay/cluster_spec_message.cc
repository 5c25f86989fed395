#include "http_api/kuberay/messages.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kTemplateAnnotation = "ray.io/compute-template";
constexpr std::string_view kImageAnnotation = "ray.io/compute-image";

void CheckGroup(const Field& group, JsonView owner) {
  if (!group["computeTemplate"].exists()) group["computeTemplate"].Report("is required");
  if (!group["image"].exists() && !owner["version"].exists())
    group["image"].Report("is required where there is no `version`");
  const std::string policy = group["imagePullPolicy"].Text("Always");
  if (policy != "Always" && policy != "IfNotPresent")
    group["imagePullPolicy"].Report("must be Always or IfNotPresent");
}

Json HeadContainer(JsonView owner) {
  Json container = JsonObject{{"name", "ray-head"}};
  AddVariable(container, VariableFromField("MY_POD_IP", "status.podIP"));
  const auto open = [&container](const char* name, int port) {
    Append(container, "ports", JsonObject{{"name", name}, {"containerPort", port}});
  };
  open("redis", 6379);
  open("head", 10001);
  open("dashboard", 8265);
  open("metrics", 8080);
  if (owner["annotations"]["ray.io/enable-serve-service"].Text() == "true") {
    open("dashboard-agent", 52365);
    open("serve", 8000);
  }
  return container;
}

Json WorkerContainer(bool stop_hook) {
  Json container = JsonObject{{"name", "ray-worker"}};
  AddVariable(container, Variable("RAY_DISABLE_DOCKER_CPU_WARNING", "1"));
  AddVariable(container, Variable("TYPE", "worker"));
  for (const auto& [name, resource] :
       {std::pair("CPU_REQUEST", "requests.cpu"), std::pair("CPU_LIMITS", "limits.cpu"),
        std::pair("MEMORY_REQUESTS", "requests.memory"),
        std::pair("MEMORY_LIMITS", "limits.memory")}) {
    Json variable = JsonObject{{"name", name}};
    At(variable, {"valueFrom", "resourceFieldRef"}) =
        JsonObject{{"containerName", "ray-worker"}, {"resource", resource}};
    AddVariable(container, std::move(variable));
  }
  AddVariable(container, VariableFromField("MY_POD_NAME", "metadata.name"));
  AddVariable(container, VariableFromField("MY_POD_IP", "status.podIP"));
  Append(container, "ports", JsonObject{{"containerPort", 80}});
  if (stop_hook)
    At(container, {"lifecycle", "preStop", "exec", "command"}) =
        ToJson(Strings{"/bin/sh", "-c", "ray stop"});
  return container;
}

const Strings& InjectedVariables() {
  static const Strings kNames = [] {
    const Json container = WorkerContainer(false);
    Strings names;
    for (const JsonView variable : JsonView(container)["env"].Items())
      names.push_back(variable["name"].Text());
    return names;
  }();
  return kNames;
}

Json ToGroup(JsonView group, Json container, JsonView owner, const Templates& templates) {
  const std::string image = group["image"].Text("rayproject/ray:" + owner["version"].Text());
  At(container, {"image"}) = image;
  CopyFields(container, group, "imagePullPolicy securityContext");
  AddEnvironment(owner["envs"], container);
  AddEnvironment(group["environment"], container);

  Json pod;
  for (const JsonView volume : group["volumes"].Items()) {
    Append(container, "volumeMounts", ToMount(volume));
    Append(pod, "volumes", ToVolume(volume));
  }
  Append(pod, "containers", std::move(container));
  ApplyTemplate(templates.at(group["computeTemplate"].Text()), pod);
  if (group["serviceAccount"].exists())
    At(pod, {"serviceAccountName"}) = group["serviceAccount"].Text();
  if (group["imagePullSecret"].exists())
    Append(pod, "imagePullSecrets", JsonObject{{"name", group["imagePullSecret"].Text()}});

  Json metadata;
  CopyFields(metadata, group, "labels annotations");
  At(metadata, {"annotations", kTemplateAnnotation}) = group["computeTemplate"].Text();
  At(metadata, {"annotations", kImageAnnotation}) = image;

  Json spec;
  CopyFields(spec, group, "rayStartParams serviceType enableIngress groupName maxReplicas");
  At(spec, {"template"}) = JsonObject{{"metadata", std::move(metadata)}, {"spec", std::move(pod)}};
  return spec;
}

Json FromGroup(JsonView spec) {
  const JsonView metadata = spec["template"]["metadata"];
  const JsonView pod = spec["template"]["spec"];
  const JsonView container = pod["containers"][0];
  Json group = JsonObject{{"computeTemplate", metadata["annotations"][kTemplateAnnotation].Text()},
                          {"imagePullSecret", pod["imagePullSecrets"][0]["name"].Text()},
                          {"serviceAccount", pod["serviceAccountName"].Text()},
                          {"environment", EnvironmentOf(container, InjectedVariables())},
                          {"volumes", VolumesOf(pod, container)}};
  CopyFields(group, spec,
             "rayStartParams serviceType enableIngress groupName replicas minReplicas maxReplicas");
  CopyFields(group, container, "image imagePullPolicy securityContext");
  CopyFields(group, metadata, "labels annotations");
  for (const std::string_view ours : {kTemplateAnnotation, kImageAnnotation})
    MakeObject(At(group, {"annotations"})).erase(ours);
  return group;
}

// The autoscaler runs in the head's pod, so its volumes go there.
void AddAutoscaler(JsonView message, Json& spec) {
  Json options = JsonObject();
  CopyFields(options, message, "idleTimeoutSeconds upscalingMode image imagePullPolicy");
  if (message["cpu"].exists() || message["memory"].exists())
    At(options, {"resources"}) =
        FixedResources(message["cpu"].Text("500m"), message["memory"].Text("512Mi"));
  AddEnvironment(message["envs"], options);
  Json& head = At(spec, {"headGroupSpec", "template", "spec"});
  for (const JsonView volume : message["volumes"].Items()) {
    Append(options, "volumeMounts", ToMount(volume));
    if (!JsonView(head)["volumes"].Find("name", volume["name"].Text()).exists())
      Append(head, "volumes", ToVolume(volume));
  }
  At(spec, {"autoscalerOptions"}) = std::move(options);
}

Json FromAutoscaler(JsonView spec) {
  const JsonView options = spec["autoscalerOptions"];
  Json message =
      JsonObject{{"envs", EnvironmentOf(options, {})},
                 {"volumes", VolumesOf(spec["headGroupSpec"]["template"]["spec"], options)}};
  CopyFields(message, options, "idleTimeoutSeconds upscalingMode image imagePullPolicy");
  CopyFields(message, options["resources"]["limits"], "cpu memory");
  return message;
}

}  // namespace

void CheckClusterSpec(const Field& owner) {
  const Field head = owner["clusterSpec"]["headGroupSpec"];
  if (!head.exists()) return head.Report("is required");
  CheckGroup(head, owner);
  if (head["rayStartParams"].Fields().empty()) head["rayStartParams"].Report("must not be empty");
  for (const Field& group : owner["clusterSpec"]["workerGroupSpec"].Children()) {
    CheckGroup(group, owner);
    if (!group["groupName"].exists()) group["groupName"].Report("is required");
    if (group["maxReplicas"].Int().value_or(0) < group["minReplicas"].Int().value_or(1))
      group["maxReplicas"].Report("must be at least 1, and at least minReplicas");
  }
}

Strings TemplatesNamedIn(JsonView owner) {
  if (!owner["clusterSpec"].exists()) return {};
  Strings names = {owner["clusterSpec"]["headGroupSpec"]["computeTemplate"].Text()};
  for (const JsonView group : owner["clusterSpec"]["workerGroupSpec"].Items())
    names.push_back(group["computeTemplate"].Text());
  return names;
}

Json ToRayClusterSpec(JsonView owner, const SpecOptions& options) {
  const JsonView message = owner["clusterSpec"];
  Json spec;
  if (owner["version"].exists()) At(spec, {"rayVersion"}) = owner["version"].Text();
  CopyFields(spec, message, "enableInTreeAutoscaling headServiceAnnotations");
  At(spec, {"headGroupSpec"}) =
      ToGroup(message["headGroupSpec"], HeadContainer(owner), owner, options.templates);
  for (const JsonView workers : message["workerGroupSpec"].Items()) {
    Json group = ToGroup(workers, WorkerContainer(options.stop_hook), owner, options.templates);
    const int64_t replicas = workers["replicas"].Int().value_or(0);
    At(group, {"replicas"}) = replicas;
    At(group, {"minReplicas"}) = workers["minReplicas"].Int().value_or(replicas);
    Append(spec, "workerGroupSpecs", std::move(group));
  }
  if (message["autoscalerOptions"].exists()) AddAutoscaler(message["autoscalerOptions"], spec);
  return spec;
}

Json FromRayClusterSpec(JsonView spec) {
  if (!spec.exists()) return {};
  Json message = JsonObject{{"headGroupSpec", FromGroup(spec["headGroupSpec"])},
                            {"autoscalerOptions", FromAutoscaler(spec)}};
  CopyFields(message, spec, "enableInTreeAutoscaling headServiceAnnotations");
  for (const JsonView group : spec["workerGroupSpecs"].Items())
    Append(message, "workerGroupSpec", FromGroup(group));
  return message;
}

}  // namespace heliostat
