#include "api/service/serve_config.h"

#include <gtest/gtest.h>

#include "api/manifest.h"

namespace heliostat {
namespace {

// Returns the errors in a RayService whose config begins on line 7, one to a line.
std::string ErrorsInService(std::string_view config, std::string_view annotations = "",
                            std::string_view style = "|") {
  std::string text = Format(
      "apiVersion: ray.io/v1\nkind: RayService\nmetadata: {{name: s, annotations: {{{}}}}}\nspec:\n"
      "  rayClusterConfig: {{headGroupSpec: {{template: {{spec: {{containers: [{{name: "
      "r}}]}}}}}}}}\n  serveConfigV2: {}\n",
      annotations, style);
  for (const std::string& line : Split(config, '\n'))
    text += line.empty() ? "\n" : Format("    {}\n", line);
  ManifestSet set;
  set.Read("f", text);
  Strings lines;
  for (const Finding& error : set.errors) lines.push_back(error.ToString());
  return Join(lines, "\n");
}

TEST(ServeConfig, AMistakeIsPlacedAtItsLineAndColumnInTheFile) {
  EXPECT_EQ(ErrorsInService("\napplications:\n- {name: a, import_path: m.a}\n- name: b\n  "
                            "import_path: m.b\n  route_prefix: /"),
            "f:12:7: spec.serveConfigV2.applications[1].route_prefix: the application \"a\" has "
            "the route / already");
  EXPECT_EQ(ErrorsInService("applications:\n- import_path: m.a\n  import_path: m.b"),
            "f:9:7: spec.serveConfigV2: is not valid YAML: the key \"import_path\" is repeated");
  // A folded block has other lines than its text.
  EXPECT_EQ(ErrorsInService("applications: [{name: a}]", "", ">"),
            "f:6:3: spec.serveConfigV2.applications[0].import_path: is required");
}

TEST(ServeConfig, WhatRayWouldRefuseIsAnError) {
  for (const auto& [config, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "is required, and must list"},
           {"[a]", "must hold a YAML mapping"},
           {"applications: []", "must list at least one application"},
           {"applications: [{import_path: main}]", "must name a module and a variable"},
           {"applications: [{import_path: m.a, route_prefix: /a/}]",
            "must start with a slash, not end with one"},
           {"applications: [{import_path: m.a}, {import_path: m.b, route_prefix: /b}]",
            "\"default\" is used twice"},
           {"applications: [{import_path: m.a, deployments: [{name: d}, {name: d}]}]",
            "\"d\" is used twice"},
           {"applications: [{import_path: m.a, deployments: [{name: d, num_replicas: 2, "
            "autoscaling_config: {}}]}]",
            "conflicts with autoscaling_config"},
           {"{applications: [{import_path: m.a}], proxy_location: Head}",
            "proxy_location: must be"}}) {
    EXPECT_TRUE(ErrorsInService(config).contains(error)) << ErrorsInService(config);
  }
  EXPECT_EQ(ErrorsInService("applications: [{name: a, import_path: 'm:a', route_prefix: null}, "
                            "{name: b, import_path: m.b, route_prefix: null}]"),
            "");
  EXPECT_TRUE(
      ErrorsInService("# " + std::string(kMaxServeConfigBytes, 'x')).contains("over the limit"));
}

TEST(ServeConfig, ASettingThatCannotApplyIsAnError) {
  for (const auto& [annotations, error] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"heliostat/upgrade-strategy: Rolling", "Recreate"},
           {"heliostat/upgrade-strategy: RollingUpdate", "enableInTreeAutoscaling: must be true"},
           {"heliostat/upgrade-strategy: RollingUpdate, heliostat/max-surge: 0%",
            "from 1% to 100%"},
           {"heliostat/max-surge: 10%", "needs the annotation"},
           {"heliostat/gateway: g", "needs upgradeStrategy.type"},
           {"ray.io/initializing-timeout: soon", "must be a time above zero"}}) {
    const std::string errors = ErrorsInService("applications: [{import_path: m.a}]", annotations);
    EXPECT_TRUE(errors.contains(error)) << errors;
  }
}

}  // namespace

}  // namespace heliostat
