#include "http_api/kuberay/schema.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

std::string Complaint(std::string_view text) { return OutcomeOf(ReadMessage("Cluster", text)); }

TEST(SchemaTest, EverySpellingGivesOneForm) {
  EXPECT_EQ(
      ReadMessage("Cluster", R"({"environment": "STAGING", "user": "", "gpu accelerator": 1,
      "cluster_spec": {"workerGroupSpec": [{"service_account": "me", "replicas": "2", "labels": null,
          "environment": {"values": {"snake_case": "", "UNSET": null}}, "volumes": [{}]}]}})"),
      FromYaml(R"({environment: 2, clusterSpec: {workerGroupSpec: [{serviceAccount: me, replicas: 2,
          rayStartParams: {}, environment: {values: {snake_case: ""}}, volumes: [{volumeType: 0}]}]}})"));
}

TEST(SchemaTest, AWrongValueIsNamed) {
  EXPECT_EQ(Complaint(R"({"name": 1})"), "Invalid: name: must be a JSON string");
  EXPECT_EQ(Complaint("[]"), "Invalid: the body must be a JSON object");
  EXPECT_EQ(Complaint(R"({"environment": 4})"),
            "Invalid: environment: must be a whole number from 0 to 3, or one of DEV, TESTING, "
            "STAGING, PRODUCTION");
  EXPECT_EQ(Complaint(R"({"clusterSpec": {"workerGroupSpec": [{"replicas": 1.5}]}})"),
            "Invalid: clusterSpec.workerGroupSpec[0].replicas: must be a whole number from 0 to "
            "2147483647");
}

}  // namespace

}  // namespace heliostat
