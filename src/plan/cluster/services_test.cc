#include "plan/cluster/services.h"

#include "plan/cluster/ingress.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

std::optional<Json> IngressOf(const Cluster& cluster) {
  return DashboardIngress(cluster).transform([](const Action& creation) { return creation.body; });
}

template <typename Builder>
Json Build(Builder builder, const Sketch& sketch = {}, const Settings& settings = {}) {
  return std::optional<Json>(builder(Cluster(SampleCluster(sketch), settings))).value_or(Json());
}

TEST(RayServices, TheHeadsIsHeadlessWithRaysPorts) {
  EXPECT_TRUE(Has(Build(BuildHeadService), R"(
    metadata: {name: c-head-svc, namespace: ns, labels: {ray.io/cluster: c},
      ownerReferences: [{uid: c-uid}]},
    spec: {clusterIP: None, publishNotReadyAddresses: true,
           selector: {ray.io/cluster: c, ray.io/node-type: head, ray.io/identifier: c-head,
                      app.kubernetes.io/name: kuberay,
                      app.kubernetes.io/created-by: kuberay-operator},
           ports: [{name: client, port: 10001, appProtocol: tcp}, {name: dashboard, port: 8265},
                   {name: gcs-server, port: 6379}, {name: metrics, port: 8080},
                   {name: serve, port: 8000}]})"));
  EXPECT_TRUE(
      Has(Build(BuildHeadService, {}, {.head_cluster_ip = true}), "spec: {clusterIP: null}"));
}

TEST(RayServices, TheHeadsFollowsTheSpec) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.head = "serviceType: NodePort"}, "spec: {type: NodePort, clusterIP: null}"},
      {{.ray = "ports: [{name: dashboard, containerPort: 9}, {containerPort: 7}]"},
       "spec: {ports: [{name: 7-port, port: 7}, {name: dashboard, port: 9}, {name: metrics}]}"},
      {{.ray = "ports: [{name: web, containerPort: 8080}]"}, "spec: {ports: [{port: 8080}]}"},
      {{.head = "rayStartParams: {port: '1', dashboard-port: '2'}"},
       "spec: {ports: [{}, {name: dashboard, port: 2}, {name: gcs-server, port: 1}, {}, {}]}"},
      {{.head = "template: {metadata: {labels: {app.kubernetes.io/name: mine}}}"},
       "spec: {selector: {app.kubernetes.io/name: mine}}"},
      {{.spec = "headServiceAnnotations: {a: cluster}",
        .head =
            R"(headService: {metadata: {name: mine, namespace: x, annotations: {a: own, b: own}},
          spec: {sessionAffinity: ClientIP, selector: {x: z},
            ports: [{name: dashboard, port: 80}]}})",
        .ray = "ports: [{name: dashboard, containerPort: 8265}]"},
       R"(metadata: {name: mine, namespace: ns, annotations: {a: cluster, b: own}},
          spec: {sessionAffinity: ClientIP, clusterIP: null, selector: {x: null, ray.io/cluster: c},
                 ports: [{name: dashboard, port: 80}, {name: metrics}]})"},
  };
  for (const auto& [sketch, wanted] : cases)
    EXPECT_TRUE(Has(Build(BuildHeadService, sketch), wanted));
}

TEST(RayServices, TheJobsSelectsTheHeadWithoutClaimingItsAddresses) {
  const auto for_job = [](const Cluster& cluster) {
    return BuildOwnersHeadService(Kind::kRayJob, SampleJob(), cluster);
  };
  EXPECT_TRUE(Has(Build(for_job), R"(
    metadata: {name: j-head-svc, ownerReferences: [{uid: j-uid}],
               labels: {ray.io/originated-from-cr-name: j, ray.io/identifier: j-head,
                 ray.io/cluster: null}},
    spec: {clusterIP: None, selector: {ray.io/cluster: c}})"));
  const Sketch fixed{.head =
                         "headService: {spec: {clusterIP: 10.0.0.9, ports: [{name: metrics, port: "
                         "1, nodePort: 30001}]}}",
                     .ray = "ports: [{name: metrics, containerPort: 1}]"};
  EXPECT_TRUE(
      Has(Build(for_job, fixed), "spec: {clusterIP: null, ports: [{port: 1, nodePort: null}]}"));
}

TEST(RayServices, TheRestExistOnlyOnRequest) {
  EXPECT_TRUE(Build(BuildHeadlessService).is_null());

  EXPECT_TRUE(Build(IngressOf).is_null());
  EXPECT_TRUE(Build(IngressOf, {.head = "enableIngress: true"}, {.can = Laptop()}).is_null());
}

TEST(RayServices, HostsOfAReplicaFindEachOtherBeforeTheyAreReady) {
  EXPECT_TRUE(Has(Build(BuildHeadlessService, {.group = "numOfHosts: 2"}), R"(
    metadata: {name: c-headless, labels: {ray.io/headless-worker-svc: c, ray.io/cluster: null}},
    spec: {clusterIP: None, publishNotReadyAddresses: true, ports: null,
           selector: {ray.io/cluster: c, ray.io/node-type: worker}})"));
}

TEST(RayServices, ServeTakesTheServePortsOfAllPods) {
  const Sketch sketch{
      .metadata = "annotations: {ray.io/enable-serve-service: 'true'}",
      .ray = "ports: [{name: serve-grpc, containerPort: 9000}, {name: server, containerPort: 1}]"};
  EXPECT_TRUE(Has(Build(BuildServeService, sketch), R"(metadata: {name: c-serve-svc},
    spec: {selector: {ray.io/cluster: c, ray.io/node-type: null},
      ports: [{name: serve-grpc, port: 9000, appProtocol: null}]})"));
}

TEST(RayServices, TheIngressLeadsToTheDashboard) {
  EXPECT_TRUE(Has(Build(IngressOf, {.head = "enableIngress: true"}), R"(
    metadata: {name: c-head-ingress},
    spec: {rules: [{host: null, http: {paths: [{path: /, pathType: Prefix,
                    backend: {service: {name: c-head-svc, port: {number: 8265}}}}]}}]})"));
  const Sketch sketch{
      .metadata = "annotations: {kubernetes.io/ingress.class: nginx, a: b, heliostat/launch: x}",
      .head = "enableIngress: true, ingressOptions: {host: h, path: /ray, tls: [{secretName: s}]}"};
  EXPECT_TRUE(Has(Build(IngressOf, sketch), R"(
    metadata: {annotations: {a: b, kubernetes.io/ingress.class: null, heliostat/launch: null}},
    spec: {ingressClassName: nginx, tls: [{secretName: s}],
      rules: [{host: h, http: {paths: [{path: /ray}]}}]})"));
}

}  // namespace
}  // namespace heliostat
