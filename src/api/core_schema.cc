#include "api/core_schema.h"

namespace heliostat {
namespace {

using S = Shape;

S TextList() { return S::ListOf(S::Text()); }

S Reference() {
  return S::Record({{"name", S::Text()}, {"optional", S::Boolean()}}).Requiring("name");
}

S KeyReference() {
  return S::Record({{"name", S::Text()}, {"key", S::Text()}, {"optional", S::Boolean()}})
      .Requiring("name key");
}

S::Members Handlers() {
  return {
      {"exec", S::Record({{"command", TextList()}}).Requiring("command")},
      {"httpGet",
       S::Record({{"path", S::Text()}}).Also("host httpHeaders port scheme").Requiring("port")},
      {"tcpSocket", S::Record({}).Also("host port").Requiring("port")},
  };
}

S Probe() {
  S::Members members = Handlers();
  for (std::string& name :
       Words("initialDelaySeconds periodSeconds timeoutSeconds failureThreshold "
             "successThreshold terminationGracePeriodSeconds")) {
    members.emplace_back(std::move(name), S::Integer());
  }
  return S::Record(std::move(members)).Also("grpc").Open();
}

S Container() {
  const S hook = S::Record(Handlers()).Also("sleep").Open();
  const S port = S::Record({{"name", S::Text()}, {"containerPort", S::Integer()}})
                     .Also("hostIP hostPort protocol")
                     .Requiring("containerPort");
  const S mount = S::Record({{"name", S::Text()},
                             {"mountPath", S::Text()},
                             {"subPath", S::Text()},
                             {"subPathExpr", S::Text()},
                             {"readOnly", S::Boolean()}})
                      .Also("mountPropagation recursiveReadOnly")
                      .Requiring("name mountPath")
                      .Open();
  const S env_source =
      S::Record({{"prefix", S::Text()}, {"configMapRef", Reference()}, {"secretRef", Reference()}});
  return S::Record(
             {{"name", S::Text()},
              {"image", S::Text()},
              {"imagePullPolicy", S::OneOf("Always IfNotPresent Never")},
              {"command", TextList()},
              {"args", TextList()},
              {"workingDir", S::Text()},
              {"env", EnvShape()},
              {"envFrom", S::ListOf(env_source)},
              {"ports", S::ListOf(port)},
              {"resources", ResourcesShape()},
              {"volumeMounts", S::ListOf(mount)},
              {"livenessProbe", Probe()},
              {"readinessProbe", Probe()},
              {"startupProbe", Probe()},
              {"lifecycle",
               S::Record({{"postStart", hook}, {"preStop", hook}}).Also("stopSignal").Open()}})
      .Also(
          "resizePolicy restartPolicy restartPolicyRules securityContext stdin stdinOnce "
          "terminationMessagePath terminationMessagePolicy tty volumeDevices")
      .Requiring("name")
      .Open();
}

S Volume() {
  const S items =
      S::ListOf(S::Record({{"key", S::Text()}, {"path", S::Text()}, {"mode", S::Integer()}})
                    .Requiring("key path"));
  const auto files_named_by = [&](const char* name) {
    return S::Record({{name, S::Text()},
                      {"items", items},
                      {"defaultMode", S::Integer()},
                      {"optional", S::Boolean()}})
        .Requiring(name);
  };
  return S::Record(
             {{"name", S::Text()},
              {"configMap", files_named_by("name")},
              {"secret", files_named_by("secretName")},
              {"emptyDir", S::Record({{"medium", S::Text()}, {"sizeLimit", S::Amount()}})},
              {"hostPath", S::Record({{"path", S::Text()}, {"type", S::Text()}}).Requiring("path")},
              {"persistentVolumeClaim",
               S::Record({{"claimName", S::Text()}}).Also("readOnly").Requiring("claimName")}})
      .Also(
          "awsElasticBlockStore azureDisk azureFile cephfs cinder csi downwardAPI ephemeral fc "
          "flexVolume flocker gcePersistentDisk gitRepo glusterfs image iscsi nfs "
          "photonPersistentDisk portworxVolume projected quobyte rbd scaleIO storageos "
          "vsphereVolume")
      .Requiring("name")
      .Open();
}

S PodSpec() {
  return S::Record({{"containers", S::ListOf(Container())},
                    {"initContainers", S::ListOf(Container())},
                    {"volumes", S::ListOf(Volume())},
                    {"restartPolicy", S::OneOf("Always OnFailure Never")},
                    {"nodeSelector", S::MapOf(S::Text())},
                    {"hostname", S::Text()},
                    {"subdomain", S::Text()},
                    {"terminationGracePeriodSeconds", S::Integer()}})
      .Also(
          "activeDeadlineSeconds affinity automountServiceAccountToken dnsConfig dnsPolicy "
          "enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID "
          "hostUsers hostnameOverride imagePullSecrets nodeName os overhead preemptionPolicy "
          "priority priorityClassName readinessGates resourceClaims resources runtimeClassName "
          "schedulerName schedulingGates schedulingGroup securityContext serviceAccount "
          "serviceAccountName setHostnameAsFQDN shareProcessNamespace tolerations "
          "topologySpreadConstraints")
      .Open();
}

}  // namespace

Shape MetadataShape() {
  return S::Record({{"name", S::Text()},
                    {"generateName", S::Text()},
                    {"namespace", S::Text()},
                    {"labels", S::MapOf(S::Text())},
                    {"annotations", S::MapOf(S::Text())},
                    {"finalizers", TextList()}})
      .Also(
          "creationTimestamp deletionGracePeriodSeconds deletionTimestamp generation "
          "managedFields ownerReferences resourceVersion selfLink uid");
}

Shape EnvShape() {
  const S source =
      S::Record({{"configMapKeyRef", KeyReference()},
                 {"secretKeyRef", KeyReference()},
                 {"fieldRef",
                  S::Record({{"fieldPath", S::Text()}}).Also("apiVersion").Requiring("fieldPath")},
                 {"resourceFieldRef", S::Record({{"resource", S::Text()}, {"divisor", S::Amount()}})
                                          .Also("containerName")
                                          .Requiring("resource")}})
          .Also("fileKeyRef")
          .Open();
  return S::ListOf(S::Record({{"name", S::Text()}, {"value", S::Text()}, {"valueFrom", source}})
                       .Requiring("name"));
}

Shape ResourcesShape() {
  return S::Record({{"limits", S::MapOf(S::Amount())}, {"requests", S::MapOf(S::Amount())}})
      .Also("claims");
}

Shape PodTemplateShape() { return S::Record({{"metadata", MetadataShape()}, {"spec", PodSpec()}}); }

Shape ObjectShape(Shape::Members members) {
  members.emplace_back("metadata", MetadataShape());
  return S::Record(std::move(members)).Also("apiVersion kind");
}

Shape ConfigMapShape() {
  return ObjectShape({{"data", S::MapOf(S::Text())},
                      {"binaryData", S::MapOf(S::Text())},
                      {"immutable", S::Boolean()}});
}

Shape SecretShape() {
  return ObjectShape({{"data", S::MapOf(S::Text())},
                      {"stringData", S::MapOf(S::Text())},
                      {"type", S::Text()},
                      {"immutable", S::Boolean()}});
}

}  // namespace heliostat
