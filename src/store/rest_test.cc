#include "store/rest.h"

#include <gmock/gmock.h>

#include "base/json/text.h"
#include "base/testing.h"
#include "net/http/url.h"

namespace heliostat {
namespace {

std::string Route(std::string_view path) {
  const auto route = RestRoute::Parse(RequestTarget::Parse(path).value().segments);
  if (!route) return "none";
  return Format("{}|{}|{}|{}", NameOf(route->kind), route->key.ns, route->key.name,
                Join(route->rest, ","));
}

TEST(RestPaths, AreKubernetes) {
  EXPECT_EQ(RestPath(Kind::kRayJob, {"a", "b"}), "/apis/ray.io/v1/namespaces/a/rayjobs/b");
  EXPECT_EQ(RestPath(Kind::kPod, {"a", ""}), "/api/v1/namespaces/a/pods");
  EXPECT_EQ(RestPath(Kind::kJob, {}), "/apis/batch/v1/jobs");
  EXPECT_EQ(ProxyPath({.pod = {"a", "b"}, .port = 80}), "/api/v1/namespaces/a/pods/b:80/proxy");
}

TEST(RestPaths, AreRouted) {
  for (const auto& [path, route] : StringMap{
           {"/apis/ray.io/v1/rayclusters", "RayCluster|||"},
           {"/apis/ray.io/v1/namespaces/a/rayjobs/b/status", "RayJob|a|b|status"},
           {"/api/v1/namespaces/a/pods/b:80/proxy/api/jobs", "Pod|a|b:80|proxy,api,jobs"},
           {RestPath(Kind::kSecret, {"a/b", "../c?d"}), "Secret|a/b|../c?d|"},
           {"/", "none"},
           {"/apis", "none"},
           {"/api/v1/namespaces/a", "none"},
           {"/api/v1/rayjobs", "none"},
       }) {
    EXPECT_EQ(Route(path), route) << path;
  }
}

TEST(RestErrors, CrossTheWireUnchanged) {
  for (const auto& [code, status] : std::map<Code, int>{{Code::kInvalid, 422},
                                                        {Code::kNotFound, 404},
                                                        {Code::kAlreadyExists, 409},
                                                        {Code::kConflict, 409},
                                                        {Code::kExpired, 410},
                                                        {Code::kDenied, 403},
                                                        {Code::kUnavailable, 503}}) {
    const Error error{code, "why"};
    EXPECT_EQ(ErrorResponse(error).status, status);
    EXPECT_EQ(OutcomeOf(ResponseToError(ErrorResponse(error))), OutcomeOf(error));
  }
}

TEST(RestErrors, FromOtherServersAreQuoted) {
  const auto read = [](int status, const std::string& body) {
    return OutcomeOf(ResponseToError({status, {}, body}));
  };
  EXPECT_EQ(read(401, "who?\n"), "Denied: HTTP 401: who?");
  EXPECT_EQ(read(429, "later"), "Unavailable: HTTP 429: later");
  EXPECT_EQ(read(500, Repeated("x", 999)), "Unavailable: HTTP 500: " + Repeated("x", 200));
}

TEST(RestChanges, CrossTheWireUnchanged) {
  const Json line = ChangeToJson({Change::Type::kDeleted, Object(FromYaml("kind: Pod"))});
  EXPECT_EQ(WriteJson(line), R"({"type":"DELETED","object":{"kind":"Pod"}})");
  EXPECT_EQ(ChangeToJson(JsonToChange(line).value()), line);
  EXPECT_EQ(OutcomeOf(JsonToChange(FromYaml("{type: ERROR, object: {code: 410, message: old}}"))),
            "Expired: old");
}

}  // namespace
}  // namespace heliostat
