#include "net/dial.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

std::string ProxyFor(std::string_view server, const StringMap& environment) {
  const auto proxy = ChooseProxy(Url::Parse(server).value(), environment);
  if (!proxy) return OutcomeOf(proxy);
  return *proxy ? (*proxy)->Authority() : "direct";
}

TEST(ChoosingAProxy, GoesByTheSchemeAndPrefersUpperCase) {
  const StringMap environment = {
      {"http_proxy", "plain:1"}, {"https_proxy", "lower:2"}, {"HTTPS_PROXY", "http://upper:3/"}};
  EXPECT_EQ(ProxyFor("http://ray", environment), "plain:1");
  EXPECT_EQ(ProxyFor("https://ray", environment), "upper:3");
  EXPECT_EQ(ProxyFor("https://ray", {{"HTTP_PROXY", "plain:1"}}), "direct");
}

TEST(ChoosingAProxy, NeverProxiesThisMachine) {
  for (const char* server : {"localhost:8265", "127.0.0.1", "127.9.9.9", "[::1]:80"})
    EXPECT_EQ(ProxyFor(server, {{"HTTP_PROXY", "proxy"}}), "direct") << server;
}

TEST(ChoosingAProxy, HonoursExemptions) {
  for (const auto& [exempt, server, route] : std::vector<std::array<std::string, 3>>{
           {"*", "ray", "direct"},
           {"a, Corp.Example ,b", "CORP.example", "direct"},
           {"corp.example", "ray.corp.example", "direct"},
           {".corp.example", "ray.corp.example", "direct"},
           {"*.corp.example", "ray.corp.example", "direct"},
           {"corp.example", "notcorp.example", "proxy"},
           {"ray:8265", "ray:8265", "direct"},
           {"ray:8265", "ray:8266", "proxy"},
           {"10.0.0.0/8", "10.255.0.1", "direct"},
           {"10.0.0.0/8", "11.0.0.1", "proxy"},
           {"0.0.0.0/0", "11.0.0.1", "direct"},
           {"10.0.0.0/33,,", "10.0.0.1", "proxy"},
       }) {
    EXPECT_EQ(ProxyFor(server, {{"HTTP_PROXY", "proxy"}, {"no_proxy", exempt}}), route)
        << exempt << " for " << server;
  }
}

TEST(ChoosingAProxy, NamesTheBadVariableButNotItsPassword) {
  EXPECT_EQ(ProxyFor("https://ray", {{"HTTPS_PROXY", "socks5://proxy"}}),
            "Invalid: HTTPS_PROXY: the scheme \"socks5\" is not http or https");
  EXPECT_EQ(ProxyFor("ray", {{"HTTP_PROXY", "me:100%secret@proxy"}}),
            "Invalid: HTTP_PROXY: the user or password has a broken % escape");
}

}  // namespace
}  // namespace heliostat
