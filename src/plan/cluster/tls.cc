#include "plan/cluster/tls.h"

#include <algorithm>

#include "api/labels.h"
#include "base/format.h"
#include "plan/pods/admission.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

using Days = std::chrono::days;

constexpr std::string_view kSigner = "issue-tls-certificate";
constexpr std::string_view kAuthorityVolume = "ray-tls-ca";

// The key stays readable, because the autoscaler may run as another user.
constexpr std::string_view kSigningScript = R"sh(set -eo pipefail
type openssl >/dev/null 2>&1 || { echo "tlsOptions needs the program openssl in the image"; exit 1; }
cd /etc/ray/tls
ca=/etc/ray/tls-ca
openssl ecparam -name prime256v1 -genkey -noout -out tls.key
chmod 644 tls.key
openssl req -new -key tls.key -subj /CN=ray -config <(printf '[req]\ndistinguished_name=n\n[n]\n') |
  openssl x509 -req -CA $ca/tls.crt -CAkey $ca/tls.key -days 3650 -out tls.crt \
    -set_serial "0x$(openssl rand -hex 15)" -extfile <(
      echo "basicConstraints=critical,CA:FALSE"
      echo "extendedKeyUsage=serverAuth,clientAuth"
      echo "subjectAltName=DNS:${HOST_NAMES// /,DNS:},IP:127.0.0.1,IP:::1,IP:${POD_IPS//,/,IP:}")
cat $ca/tls.crt >ca.crt
)sh";

// cert-manager gives the Secret the same name and keys under KubeRay, so a takeover keeps the CA.
std::string AuthoritySecretName(const Cluster& cluster) {
  return Format("{}-ca-secret-{}", cluster.name,
                cluster.object.metadata()["uid"].Text("xxxxxxxx").substr(0, 8));
}

// Clients may reach the head by its cluster's Service, or by that of its RayJob or RayService.
Strings CertificateDnsNames(const Cluster& cluster, const GroupSpec& group) {
  Strings names = {"localhost"};
  if (!group.is_head) return names;
  Strings services = {cluster.HeadServiceName()};
  if (const std::string owner = cluster.object.Label(label::kOriginName); !owner.empty())
    services.push_back(owner + "-head-svc");
  for (std::string name : services) {
    names.push_back(name);
    for (const std::string& domain :
         {cluster.object.ns(), std::string("svc"), cluster.settings.cluster_domain})
      names.push_back(name += "." + domain);
  }
  return names;
}

Json BuildSigner(const Cluster& cluster, const GroupSpec& group) {
  Json signer =
      JsonObject{{"name", kSigner}, {"resources", ResourcesWithoutDevices(group.ray_container())}};
  CopyFields(signer, group.ray_container(), "image imagePullPolicy securityContext");
  SetShellCommand(signer, kSigningScript, cluster.settings.login_shell);
  AddVariable(signer, VariableFromField("POD_IPS", "status.podIPs"));
  AddVariable(signer, Variable("HOST_NAMES", Join(CertificateDnsNames(cluster, group), " ")));
  MountReadOnly(signer, kAuthorityVolume, "/etc/ray/tls-ca");
  return signer;
}

void UseCertificate(Json& container) {
  AddVariable(container, Variable("RAY_USE_TLS", "1"));
  AddVariable(container, Variable("RAY_TLS_SERVER_CERT", Format("{}/tls.crt", kTlsFolder)));
  AddVariable(container, Variable("RAY_TLS_SERVER_KEY", Format("{}/tls.key", kTlsFolder)));
  AddVariable(container, Variable("RAY_TLS_CA_CERT", Format("{}/ca.crt", kTlsFolder)));
  MountReadOnly(container, kTlsVolume, kTlsFolder);
}

bool HasInitContainer(const Object& pod, std::string_view name) {
  return pod["status"]["initContainerStatuses"].Find("name", name).exists();
}

}  // namespace

std::vector<Action> TlsObjects(const Cluster& cluster) {
  if (!cluster.spec.mutual_tls) return {};
  std::vector<Action> actions;
  const auto add = [&](const std::string& name, SecretContent content, std::string reason) {
    Json secret = cluster.NewChild(Kind::kSecret, name, cluster.ChildLabels());
    At(secret, {"type"}) = "kubernetes.io/tls";
    actions.push_back(
        Action::Create(Kind::kSecret, std::move(secret), "Secret", std::move(reason)));
    actions.back().content = content;
    actions.back().source = AuthoritySecretName(cluster);
  };
  add(AuthoritySecretName(cluster), SecretContent::kAuthority, "mutual TLS needs a CA");
  for (const char* type : {"head", "worker"})
    add(Format("ray-{}-secret-{}", type, cluster.name), SecretContent::kClientCertificate,
        "clients need a certificate");
  return actions;
}

void AddMutualTls(const Cluster& cluster, const GroupSpec& group, Json& pod_spec) {
  if (!cluster.spec.mutual_tls) return;
  Json signer = BuildSigner(cluster, group);
  MountEmptyDir(pod_spec, signer, kTlsVolume, kTlsFolder, {{"medium", "Memory"}});
  Json authority = JsonObject{{"name", kAuthorityVolume}};
  At(authority, {"secret", "secretName"}) = AuthoritySecretName(cluster);
  Append(pod_spec, "volumes", std::move(authority));

  UseCertificate(FirstContainer(pod_spec));
  for (const char* list : {"containers", "initContainers"}) {
    for (Json& container : MakeArray(At(pod_spec, {list}))) {
      const std::string name = JsonView(container)["name"].Text();
      if (name == "autoscaler" || name == "wait-gcs-ready") UseCertificate(container);
    }
  }
  JsonArray& init_containers = MakeArray(At(pod_spec, {"initContainers"}));
  init_containers.insert(init_containers.begin(), std::move(signer));
}

void CheckCertificates(const Cluster& cluster, const Objects& pods, const World& world,
                       Plan& plan) {
  constexpr Days kAuthorityLifetime{3650};
  constexpr Days kCertManagerLifetime{90};
  constexpr Days kNotice{30};
  if (!cluster.spec.mutual_tls) plan.Annotate(cluster.object, annotation::kCertificateExpiry, "");
  const Object authority =
      cluster.spec.mutual_tls ? world.find(Kind::kSecret, AuthoritySecretName(cluster)) : Object();
  if (!authority) return;

  Time expiry = authority.created() + kAuthorityLifetime;
  std::string subject = "The cluster's CA";
  std::string remedy = "create the cluster again";
  for (const Object& pod : pods) {
    if (HasInitContainer(pod, "wait-for-tls-ip-san") &&
        pod.created() + kCertManagerLifetime < expiry) {
      expiry = pod.created() + kCertManagerLifetime;
      subject = Format("The certificate that pod {} got from cert-manager", pod.name());
      remedy = "delete the pod, and its replacement gets one that lasts as long as the CA";
    }
  }
  const auto stale = std::ranges::find_if(pods, [&](const Object& pod) {
    return !pod.is_deleting() && pod.created() < authority.created();
  });
  if (stale != pods.end()) {
    plan.warnings.push_back(
        {"MTLSCertsNotReady",
         Format("Pod {} is older than the cluster's CA, so it has no certificate that new pods "
                "accept; delete the pods, or suspend and resume the cluster",
                stale->name())});
  }
  plan.Annotate(cluster.object, annotation::kCertificateExpiry, FormatTime(expiry));

  // The number of days is in the message, so that each day brings a new event.
  const Days left = std::chrono::ceil<Days>(expiry - world.now);
  plan.RequeueAt(expiry - std::min(left - Days(1), kNotice));
  if (left > kNotice) return;
  const std::string when = left > Days(0) ? Format("expires within {}", Count(left.count(), "day"))
                                          : Format("expired {} ago", Count(-left.count(), "day"));
  plan.warnings.push_back(
      {"MTLSCertificateExpiringSoon",
       Format("{} {}, and Ray reads certificates only when it starts; {}", subject, when, remedy)});
}

}  // namespace heliostat
