#include "backends/local/autoscaler_gate.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

TEST(ConfineToCluster, AllowsOnlyWhatScalingItsOwnClusterTakes) {
  VirtualLoop loop;
  LocalStore store(loop, {});
  for (const char* cluster : {"mine", "other"}) {
    ASSERT_TRUE(loop.Run(store.Create(
        Kind::kPod, NewObject(Kind::kPod, {"ns", cluster}, {{"ray.io/cluster", cluster}}))));
  }
  const auto confine = [&](std::string method, std::string target) {
    HttpRequest request{std::move(method), std::move(target)};
    return ConfineToCluster(request, {"ns", "mine"}, store) ? request.target : "denied";
  };
  const std::string core = "/api/v1/namespaces/ns/";
  const std::string ray = "/apis/ray.io/v1/namespaces/ns/";

  EXPECT_EQ(confine("PATCH", ray + "rayclusters/mine"), ray + "rayclusters/mine");
  EXPECT_EQ(confine("GET", core + "pods/mine"), core + "pods/mine");
  EXPECT_EQ(confine("GET", core + "pods?labelSelector=a"),
            core + "pods?labelSelector=ray.io%2Fcluster%3Dmine%2Ca");
  EXPECT_EQ(confine("DELETE", ray + "rayclusters/mine"), "denied");
  for (const std::string& target :
       {ray + "rayclusters/other", ray + "rayclusters", ray + "rayjobs/mine", core + "secrets",
        core + "pods/other", core + "pods/mine/log", std::string("/api/v1/pods")}) {
    EXPECT_EQ(confine("GET", target), "denied") << target;
  }
}

}  // namespace

}  // namespace heliostat
