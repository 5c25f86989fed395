#include <algorithm>

#include "cli/doctor/checks.h"
#include "cli/doctor/found_operator.h"
#include "daemons/operator/installation.h"

namespace heliostat {
namespace {

// An RBAC rule for one resource.
struct Right {
  std::string group;
  std::string resource;  // May name a subresource, as in "pods/log".
  Strings verbs;
  std::string only_for;  // The optional feature that needs the rule, or "" if jobs need it.
  std::string ns;        // Is empty for all namespaces.
  std::string name;
};

using RightList = std::vector<Right>;

RightList RightsOfCommands(const std::string& ns) {
  RightList rights = {
      // `run` replaces a finished job, and patches one to stop it or to release its cluster.
      {"ray.io", "rayjobs", Words("get list watch create patch delete")},
      {"ray.io", "rayclusters", {"get"}},
      {"", "pods", {"get", "list"}},
      {"", "pods/portforward", {"create"}},
      {"ray.io", "rayclusters", {"delete"}, "Ctrl-C to end a kept cluster"},
      {"", "pods/log", {"get"}, "logs once a cluster has gone"},
      {"", "pods/exec", {"get", "create"}, "exec and debug"},
      {"", "secrets", {"get"}, "clusters with token auth"},
  };
  for (Right& right : rights) right.ns = ns;
  return rights;
}

std::string OperatorUseOf(const std::string& resource, JsonView rule, const FoundOperator& found) {
  if (resource == "events") return rule["verbs"][0].Text() == "create" ? "events" : "diagnosis";
  if (resource == "pods/log" || resource == "nodes") return "diagnosis";
  if (resource.starts_with("raycronjobs") ||
      (resource == "rayjobs" && rule["verbs"][0].Text() == "create"))
    return "RayCronJobs";
  if (resource == "gateways" || resource == "httproutes")
    return "incremental upgrades of RayServices";
  if (resource.starts_with("rayservices") ||
      ((resource == "secrets" || resource == "services") && rule["verbs"][0].Text() != "get"))
    return "RayServices";
  if (resource == "podgroups" || resource == "workloads" || resource == "runtimeclasses")
    return "gang scheduling";
  if (resource.starts_with("routes")) return "Routes on OpenShift";
  if (resource == "networkpolicies") return "clusters with networkPolicy";
  if (resource == "persistentvolumeclaims") return "clusters with RocksDB";
  if (rule["verbs"][0].Text() == "ray:write") return "enableK8sTokenAuth";
  if (resource == "pods/portforward") return "Ray behind a service mesh or a NetworkPolicy";
  if (resource == "limitranges") return "namespaces with a LimitRange";
  if (resource == "pods/resize") return "autoscaling";
  if (resource.ends_with("/proxy") && !found.uses_proxy) return "--use-kubernetes-proxy";
  if (resource == "leases" && !found.elects) return "leader election";
  return resource.ends_with("/finalizers") ? "clusters that check owner references" : "";
}

RightList RightsOfOperator(const FoundOperator& found, const std::string& ns) {
  Installation installation{.ns = found.lease_ns};
  if (!found.watched || !found.watched->empty()) installation.watched_namespaces = {ns};
  RightList rights;
  for (const auto& [kind, json] : installation.Objects()) {
    const Object role(json);
    for (const JsonView rule : role["rules"].Items()) {
      for (const std::string& resource : rule["resources"].TextItems()) {
        if (resource == "leases" && found.elects == false) continue;
        rights.push_back({rule["apiGroups"][0].Text(), resource, rule["verbs"].TextItems(),
                          OperatorUseOf(resource, rule, found), role.ns(),
                          rule["resourceNames"][0].Text()});
      }
    }
  }
  return rights;
}

// Returns the rights that `subject` lacks. A null subject stands for the caller.
Async<RightList> FindMissing(Target& target, RightList rights, Json subject) {
  const std::string kind = subject.is_null() ? "SelfSubjectAccessReview" : "SubjectAccessReview";
  const std::string path = Format("/apis/authorization.k8s.io/v1/{}s", Lower(kind));
  Json review =
      JsonObject{{"apiVersion", "authorization.k8s.io/v1"}, {"kind", kind}, {"spec", subject}};
  for (Right& right : rights) {
    const Halves resource = Cut(right.resource, "/");
    for (const std::string& verb : std::exchange(right.verbs, {})) {
      At(review, {"spec", "resourceAttributes"}) = JsonObject{
          {"group", right.group}, {"resource", resource.before}, {"subresource", resource.after},
          {"verb", verb},         {"namespace", right.ns},       {"name", right.name}};
      CO_TRY_ASSIGN(const Json answer, co_await target.CallApi(path, review));
      if (!JsonView(answer)["status"]["allowed"].IsTrue()) right.verbs.push_back(verb);
    }
  }
  std::erase_if(rights, [](const Right& right) { return right.verbs.empty(); });
  co_return rights;
}

// `get` on pods/portforward or on pods/proxy can replace `create` on pods/portforward.
Async<RightList> FindMissingOfCommands(Target& target) {
  CO_TRY_ASSIGN(RightList missing,
                co_await FindMissing(target, RightsOfCommands(target.ns()), nullptr));
  const auto port_forward = std::ranges::find(missing, "pods/portforward", &Right::resource);
  if (port_forward == missing.end()) co_return missing;
  const RightList others = {{.resource = "pods/portforward", .verbs = {"get"}, .ns = target.ns()},
                            {.resource = "pods/proxy", .verbs = {"get"}, .ns = target.ns()}};
  CO_TRY_ASSIGN(const RightList others_missing, co_await FindMissing(target, others, nullptr));
  if (others_missing.size() < others.size()) missing.erase(port_forward);
  co_return missing;
}

Health HealthWithout(const RightList& missing) {
  const bool is_vital =
      std::ranges::any_of(missing, [](const Right& right) { return right.only_for.empty(); });
  return is_vital ? Health::kProblem : Health::kWarning;
}

std::string Describe(const RightList& rights) {
  Strings pieces;
  for (const Right& right : rights) {
    pieces.push_back(Format("{} {}{}", Join(right.verbs, ", "), right.resource,
                            right.only_for.empty() ? "" : Format(" (for {})", right.only_for)));
  }
  return Join(pieces, "; ");
}

}  // namespace

Task<CheckResult> ExamineOwnRights(Target& target) {
  const std::string& ns = target.ns();
  const Result<RightList> missing = co_await FindMissingOfCommands(target);
  if (!missing) {
    co_return {"rights", Health::kWarning, "not checked: " + missing.error().message,
               "Check that the kubeconfig has your credentials, and try again"};
  }
  if (missing->empty()) {
    // An administrator has every right even in a namespace that does not exist.
    if (FailedWith(co_await target.store().Get(Kind::kNamespace, {.name = ns}), Code::kNotFound)) {
      co_return {"rights", Health::kProblem, "there is no namespace " + ns,
                 Format("Choose another with -n, or run `kubectl create namespace {}`", ns)};
    }
    co_return {"rights", Health::kOk, "you may use run, logs and dashboard in " + ns};
  }
  std::string fix = Format("Ask an administrator for a Role in {} with these rules:", ns);
  for (const Right& right : *missing) {
    fix += Format("\n- {{apiGroups: [\"{}\"], resources: [{}], verbs: [{}]}}", right.group,
                  right.resource, Join(right.verbs, ", "));
  }
  co_return {"rights", HealthWithout(*missing),
             Format("in {} you may not {}", ns, Describe(*missing)), fix};
}

Task<CheckResult> ExamineOperatorRights(Target& target, const FoundOperator& found) {
  const std::string check = "operator-rights";
  if (found.vendor == FoundOperator::Vendor::kKubeRay)
    co_return {check, Health::kOk, "not checked: KubeRay's operator needs different permissions"};
  const std::string ask = "Ask an administrator to run `heliostat doctor`, if jobs do not start";
  if (found.account.empty())
    co_return {check, Health::kWarning, "not checked: the operator's pod cannot be seen", ask};

  const std::string& home = found.key.ns;
  Json subject = JsonObject{{"user", Format("system:serviceaccount:{}:{}", home, found.account)}};
  At(subject, {"groups"}) = ToJson(
      Strings{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + home});
  const Result<RightList> missing =
      co_await FindMissing(target, RightsOfOperator(found, target.ns()), std::move(subject));
  if (!missing) {
    co_return {check, Health::kWarning,
               "not checked: " + (FailedWith(missing, Code::kDenied)
                                      ? "you may not create subjectaccessreviews"
                                      : missing.error().message),
               ask};
  }
  const std::string account = Format("the service account {}/{}", home, found.account);
  if (missing->empty())
    co_return {check, Health::kOk, account + " has all the permissions that it needs"};
  co_return {check, HealthWithout(*missing), Format("{} may not {}", account, Describe(*missing)),
             "Grant the rules that `heliostat install` prints, or repeat the `helm upgrade` or\n"
             "`heliostat install --apply` that installed it"};
}

}  // namespace heliostat
