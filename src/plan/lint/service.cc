#include "api/service/serve_config.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {

void CheckServeKeys(const Field& spec) { CheckServeConfigKeys(spec["serveConfigV2"]); }

void CheckServePort(const Field& spec) {
  if (spec["serveService"]["spec"]["ports"].exists()) return;
  const Field ports =
      spec["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]["containers"][0]["ports"];
  const int64_t declared =
      ports.Find("name", "serve")["containerPort"].Int().value_or(kDefaultServePort);
  if (const int64_t real = ProxyPortOf(ParseServeConfig(spec["serveConfigV2"].Text()));
      real != declared)
    ports.Report(
        "must have the port `serve` at {}, where the proxies listen, or the serve Service sends "
        "requests to port {}",
        real, declared);
}

void CheckProxyLocation(const Field& spec) {
  const bool excludes_head = spec["excludeHeadPodFromServeSvc"].IsTrue();
  if (excludes_head && spec["rayClusterConfig"]["workerGroupSpecs"].Items().empty())
    spec["excludeHeadPodFromServeSvc"].Report(
        "leaves no pod to take requests, since there are no workers");
  spec["serveConfigV2"].CheckAsYaml([&](const Field& config) {
    const Field location = config["proxy_location"];
    if (location.Text() == "Disabled" || (location.Text() == "HeadOnly" && excludes_head))
      location.Report("leaves no pod to take requests, so the service never becomes ready");
  });
}

}  // namespace heliostat::lint
