#include "backends/local/launch.h"

#include <gmock/gmock.h>

#include "base/encoding.h"

namespace heliostat {
namespace {

TEST(LaunchFormat, Version1OpensWholeAndItsSecretsAreKnownByName) {
  Json secret;
  At(secret, {"data", "launch.json"}) =
      Base64(R"({"version":1,"python":"/env/bin/python","directory":"/src","umask":2,)"
             R"("inherited":{"PATH":"/bin"},"overrides":{"HF_TOKEN":"hunter2","MODE":"fast"},)"
             R"("gpus":["0"],"isolation":"none","token":"t","claims":{"data":"/data"}})");

  const Launch launch = Launch::FromSecret(Object(secret)).value();

  EXPECT_EQ(launch.Variables(),
            (StringMap{{"PATH", "/bin"}, {"HF_TOKEN", "hunter2"}, {"MODE", "fast"}}));
  EXPECT_EQ(Format("{} {} {} {} {} {} {}", launch.python.native(), launch.directory.native(),
                   launch.umask, Join(launch.gpus, ","), NameOf(launch.isolation), launch.token,
                   launch.claims.at("data").native()),
            "/env/bin/python /src 2 0 none t /data");
  Launch kept = Launch::FromSecret(Object(launch.WithoutSecrets().ToSecret({}))).value();
  EXPECT_EQ(kept.overrides, (StringMap{{"HF_TOKEN", ""}, {"MODE", "fast"}}));
  EXPECT_EQ(kept.token, "");
  EXPECT_EQ(kept.RestoreSecrets({}), Strings{"HF_TOKEN"});
}

}  // namespace
}  // namespace heliostat
