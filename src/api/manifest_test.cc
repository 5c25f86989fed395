#include "api/manifest.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kJob = R"(apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: train
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: ray
    workerGroupSpecs:
    - groupName: small
      replicas: 2
      template:
        spec:
          containers:
          - name: worker
            env:
            - {name: DEBUG, value: "yes"}
            resources:
              limits: {nvidia.com/gpu: 1}
)";

// A line for each object that is taken or skipped, and for each error.
std::string Report(std::string_view text) {
  ManifestSet set;
  set.Read("job.yaml", text);
  Strings lines;
  for (const Manifest& manifest : set.manifests) {
    const JsonView object = manifest.object;
    lines.push_back(Format("{} {} {}", object["apiVersion"].Text(), NameOf(manifest.kind),
                           object["metadata"]["name"].Text()));
  }
  for (const Finding& finding : set.skipped) lines.push_back(finding.ToString());
  for (const Finding& finding : set.errors) lines.push_back(finding.ToString());
  return Join(lines, "\n");
}

std::string ReportWith(std::string_view original, std::string_view replacement) {
  const Halves halves = Cut(kJob, original);
  return Report(Format("{}{}{}", halves.before, replacement, halves.after));
}

TEST(Manifests, PointAtEachMistake) {
  const std::string group = "spec.rayClusterSpec.workerGroupSpecs[0]";
  const std::string worker = group + ".template.spec.containers[0]";
  const std::vector<std::array<std::string, 3>> rows = {
      {"entrypoint", "entrypont",
       R"(6:3: spec.entrypont: unknown field; did you mean "entrypoint"?)"},
      {"entrypoint", "colour", "6:3: spec.colour: unknown field"},
      {"groupName", "groupname",
       "15:7: " + group + R"(.groupname: unknown field; did you mean "groupName"?)"},
      {"groupName: small", "numOfHosts: 1", "15:7: " + group + ".groupName: is required"},
      {"replicas: 2", "replicas: '2'",
       "16:7: " + group +
           R"(.replicas: must be a whole number up to 2147483647, not "2"; remove the quotes)"},
      {"env:", "evn:", "21:13: " + worker + R"(.evn: unknown field; did you mean "env"?)"},
      {"env:", "nodeSelector:",
       "21:13: " + worker + ".nodeSelector: unknown field; it belongs one level up"},
      {"env:", "limits:",
       "21:13: " + worker + R"(.limits: unknown field; it belongs under "resources")"},
      {"env:", "securityContext: {runAsUser: root}\n            env:",
       "21:31: " + worker + R"(.securityContext.runAsUser: must be a whole number, not "root")"},
      {"env:", "command: ['']\n            env:",
       "21:23: " + worker + ".command[0]: is empty; name a program, or leave `command` out"},
      {"replicas: 2", "replicas: -1", "16:7: " + group + ".replicas: must not be negative"},
      {"replicas: 2", "rayStartParams: {object-store-memory: 2Gi}",
       "16:24: " + group +
           ".rayStartParams.object-store-memory: must be a whole number with no unit, or `ray "
           "start` refuses it; write \"2147483648\""},
      {"python train.py", R"("a\0b")",
       "6:3: spec.entrypoint: has a NUL character, which no command or variable can hold"},
      {"  rayClusterSpec", "\trayClusterSpec", "7:1: this line is indented with a tab; use spaces"},
      {"apiVersion", "```yaml\napiVersion",
       "1:1: this line is a Markdown code fence; remove both fences"},
      {"\"yes\"", "yes",
       "22:29: " + worker + ".env[0].value: must be text, not true; put it in quotes"},
      {"gpu: 1", "gpu: 1GB",
       "24:24: " + worker +
           ".resources.limits[nvidia.com/gpu]: must be a quantity such as 2, 500m or 4Gi, "
           "not \"1GB\""},
      {"name: train", "name: Train",
       "4:3: metadata.name: must be lower-case letters, digits and '-', with no '-' at either end"},
      {"name: train", "labels: {}", "3:1: metadata.name: is required"},
      {"RayJob", "Rayjob", R"(2:1: kind: unknown kind "Rayjob"; did you mean "RayJob"?)"},
      {"ray.io/v1", "v1", R"(1:1: apiVersion: must be ray.io/v1 for a RayJob, not "v1")"},
      {"kind: RayJob", "", "1:1: kind: is required"},
      {"image: ray", "name: again", R"(13:13: the key "name" is repeated)"},
  };
  for (const auto& [original, replacement, error] : rows) {
    EXPECT_EQ(ReportWith(original, replacement), "job.yaml:" + error);
  }
}

TEST(Manifests, LetThroughPodFieldsThatWeDoNotKnow) {
  EXPECT_EQ(ReportWith("image: ray", "fromTheFuture: 1"), "ray.io/v1 RayJob train");
}

TEST(Manifests, ReadTheOlderVersionAsTheCurrentOne) {
  EXPECT_EQ(ReportWith("ray.io/v1", "ray.io/v1alpha1"), "ray.io/v1 RayJob train");
}

TEST(Manifests, AreJudgedOneByOne) {
  EXPECT_EQ(
      Report(R"(---
{apiVersion: v1, kind: Service, metadata: {name: web}}
---
just text
---
{apiVersion: v1, kind: Secret, metadata: {name: keys}}
)"),
      "v1 Secret keys\n"
      "job.yaml:2:1: skipping Service \"web\": only Ray's kinds, ConfigMaps and Secrets are read\n"
      "job.yaml:4:1: expected a Kubernetes object, with apiVersion and kind");
}

TEST(Manifests, AreFoundInAJsonList) {
  EXPECT_EQ(Report(R"({"apiVersion": "v1", "kind": "List", "items": [
  {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}},
  {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"},
   "data": {"port": 80}}]})"),
            "v1 ConfigMap a\njob.yaml:4:13: data.port: must be text, not 80; put it in quotes");
}

TEST(Manifests, MadeFromFlagsHaveNoPosition) {
  ManifestSet set;
  set.Add(FromYaml("{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: a}}"), Origin());
  EXPECT_EQ(set.errors.at(0).ToString(), "spec: is required");
}

TEST(Manifests, StopRepeatingOneMistake) {
  ManifestSet set;
  set.Read("a",
           "{apiVersion: v1, kind: Secret, metadata: {finalizers: [" + Repeated("1,", 999) + "]}}");
  EXPECT_EQ(set.errors.size(), Field::kMaxProblems);
}

TEST(Manifests, NameANoBreakSpaceWhereverItStandsForASpace) {
  for (const auto& [original, replacement] : StringMap{{"  name: train", "\u00A0\u00A0name: train"},
                                                       {"kind: RayJob", "kind:\u00A0RayJob"},
                                                       {"replicas: 2", "replicas: 2\u00A0"},
                                                       {"- name: ray", "-\u00A0name: ray"}}) {
    EXPECT_THAT(ReportWith(original, replacement), testing::HasSubstr("no-break space (U+00A0)"))
        << original;
  }
  EXPECT_EQ(ReportWith("train.py", "10\u00A0km.py"), "ray.io/v1 RayJob train");
}

TEST(Manifests, TakeStartParamsThatTheShellOrPythonMakeNumbersOf) {
  for (const std::string_view value : {"$((1 << 30))", "1_000_000_000", R"("100000000")"}) {
    EXPECT_EQ(
        ReportWith("replicas: 2", Format("rayStartParams: {{object-store-memory: '{}'}}", value)),
        "ray.io/v1 RayJob train");
  }
}

}  // namespace
}  // namespace heliostat
