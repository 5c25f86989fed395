#include "plan/cluster/cluster.h"

#include <cctype>
#include <tuple>

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/encoding.h"
#include "base/format.h"

namespace heliostat {
namespace {

// Unlike a name, a label's value may start with a digit.
std::string LabelTail(std::string_view text, size_t limit) {
  std::string tail(text.substr(text.size() - std::min(text.size(), limit)));
  if (!tail.empty() && std::isalnum(static_cast<unsigned char>(tail.front())) == 0) tail[0] = 'r';
  return tail;
}

}  // namespace

Cluster::Cluster(Object cluster, const Settings& operator_settings, Objects ranges)
    : object(std::move(cluster)),
      name(object.name()),
      settings(operator_settings),
      spec(ClusterSpec::Read(object["spec"], object.metadata()["annotations"])),
      limit_ranges(std::move(ranges)) {
  // Ray's autoscaler needs a port and a mount path of its own.
  spec.autoscaling = spec.autoscaling && settings.can.autoscaler &&
                     object.Annotation(annotation::kIsolation) != "none";
  if (settings.can.external_network) {
    spec.token_auth |= object.Annotation(annotation::kTokenAuth) == "true" &&
                       spec.fields["authOptions"]["mode"].Text().empty();
  } else {
    // Nothing can reach these pods, and nothing of theirs outlives them.
    spec.kubernetes_tokens = spec.fault_tolerant = spec.rocksdb = false;
    spec.mutual_tls = spec.network_policy = spec.history_collector = false;
  }
}

Json Cluster::NewChild(Kind kind, const std::string& child_name, const StringMap& labels) const {
  Json child = NewObject(kind, {.name = child_name}, labels);
  SetController(child, Kind::kRayCluster, object);
  return child;
}

StringMap Cluster::ChildLabels() const {
  return ToStringMap({{label::kCluster, name},
                      {label::kAppName, label::kKubeRay},
                      {label::kCreatedBy, label::kKubeRayOperator}});
}

StringMap Cluster::HeadLabels() const {
  StringMap labels = ChildLabels();
  labels.emplace(label::kNodeType, "head");
  labels.emplace(label::kIdentifier, Identifier(name, "head"));
  // The selector must follow whatever the pod overrides.
  for (const std::string_view key : {label::kAppName, label::kCreatedBy, label::kIdentifier}) {
    std::string& value = labels[std::string(key)];
    value = spec.head.fields["labels"][key].Text(
        spec.head.fields["template"]["metadata"]["labels"][key].Text(value));
  }
  return labels;
}

std::string Cluster::HeadServiceName() const {
  const std::string chosen = spec.head.fields["headService"]["metadata"]["name"].Text();
  return chosen.empty() ? name + "-head-svc" : chosen;
}

std::string Cluster::HeadHost() const {
  return Format("{}.{}.svc.{}", HeadServiceName(), object.ns(), settings.cluster_domain);
}

std::string Cluster::ShortName() const { return NameTail(name, 50); }

std::string Cluster::TokenSecretName() const {
  if (!spec.token_auth) return "";
  if (spec.kubernetes_tokens) return name + "-ray-client";
  const std::string chosen = spec.fields["authOptions"]["secretName"].Text();
  return chosen.empty() ? ShortName() : chosen;
}

std::string Cluster::GcsPort() const {
  return spec.head.fields["rayStartParams"]["port"].Text("6379");
}

int Cluster::DashboardPort() const {
  const JsonView container = spec.head.ray_container();
  const int started_on =
      ResolvePort(spec.head.fields["rayStartParams"]["dashboard-port"], container).value_or(8265);
  return ResolvePort(Json("dashboard"), container).value_or(started_on);
}

std::string Cluster::DashboardAddress() const {
  return Format("{}:{}", HeadHost(), DashboardPort());
}

std::optional<Endpoint> Cluster::DashboardOn(const Object& head) const {
  std::string address = head["status"]["podIP"].Text();
  if (address.empty() || !IsRunning(head)) return std::nullopt;
  return Endpoint{head.key(), std::move(address), DashboardPort(), HeadServiceName()};
}

std::string TokenIn(const Object& secret) {
  const bool is_of_account = secret["type"].Text() == kAccountTokenType;
  const JsonView token = secret["data"][is_of_account ? kAccountTokenKey : kTokenKey];
  return std::string(Trim(DecodeBase64(token.Text()).value_or("")));
}

std::string NameTail(std::string_view name, size_t limit) {
  std::string tail = LabelTail(name, limit);
  if (!tail.empty() && std::isdigit(static_cast<unsigned char>(tail.front())) != 0) tail[0] = 'r';
  return tail;
}

std::string Identifier(std::string_view owner_name, std::string_view node_type) {
  return LabelTail(Format("{}-{}", owner_name, node_type), 63);
}

Object FindHead(const Objects& pods) {
  const auto rank = [](const Object& pod) {
    return std::tuple(pod.is_deleting(), pod.created(), !IsRunning(pod), pod.name());
  };
  Object head;
  for (const Object& pod : pods) {
    if (IsHead(pod) && (!head || rank(pod) < rank(head))) head = pod;
  }
  return head;
}

}  // namespace heliostat
