#include "net/dial.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/async/signal.h"
#include "base/encoding.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr Duration kConnectTimeout = 10s;

bool IsInSubnet(const std::string& host, std::string_view subnet) {
  const Halves halves = Cut(subnet, "/");
  const int64_t bits = ParseInt(halves.after).value_or(-1);
  in_addr address{};
  in_addr network{};
  if (bits < 0 || bits > 32 || inet_pton(AF_INET, host.c_str(), &address) != 1 ||
      inet_pton(AF_INET, std::string(halves.before).c_str(), &network) != 1) {
    return false;
  }
  return uint64_t{ntohl(address.s_addr ^ network.s_addr)} >> static_cast<uint64_t>(32 - bits) == 0;
}

bool IsExempt(const Url& server, std::string_view entry) {
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) entry.remove_prefix(1);
  const std::string host = Lower(server.host);
  return entry == "*" || entry == host || entry == Format("{}:{}", host, server.port) ||
         (!entry.empty() && host.ends_with(Format(".{}", entry))) || IsInSubnet(host, entry);
}

Async<> OpenTunnel(Stream& stream, const Url& server, const Url& proxy) {
  constexpr size_t kMaxResponseBytes = 16384;
  const std::string authority = Format(
      "{}:{}", server.host.contains(':') ? "[" + server.host + "]" : server.host, server.port);
  std::string request = Format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n", authority);
  if (!proxy.credentials.empty())
    request += Format("Proxy-Authorization: Basic {}\r\n", Base64(proxy.credentials));
  CO_TRY(co_await stream.Write(request + "\r\n"));
  // The server sends nothing before the client does, so every byte read here is from the proxy.
  std::string answer;
  while (!answer.contains("\r\n\r\n") && answer.size() < kMaxResponseBytes) {
    CO_TRY_ASSIGN(const std::string more, co_await stream.Read());
    if (more.empty()) break;
    answer += more;
  }
  const std::string_view status = Cut(Cut(answer, "\r\n").before, " ").after;
  if (status.starts_with('2')) co_return {};
  co_return Fail(Code::kUnavailable, "the proxy {} refuses to reach {}: {}", proxy.host, authority,
                 status);
}

Async<StreamPtr> Connect(IoLoop& loop, Url server, std::optional<TlsClient> tls,
                         std::optional<Url> proxy) {
  const Url& first_hop = proxy ? *proxy : server;
  CO_TRY_ASSIGN(StreamPtr stream, co_await ConnectTcp(loop, first_hop.host, first_hop.port));
  if (proxy && proxy->secure) {
    CO_TRY_ASSIGN(const TlsClient outer, TlsClient::Create({}));
    CO_TRY_ASSIGN(stream, co_await outer.Secure(std::move(stream), proxy->host));
  }
  if (proxy) CO_TRY(co_await OpenTunnel(*stream, server, *proxy));
  if (!server.secure) co_return stream;
  CHECK(tls.has_value());
  co_return co_await tls->Secure(std::move(stream), server.host);
}

}  // namespace

Result<std::optional<Url>> ChooseProxy(const Url& server, const StringMap& environment) {
  const auto setting = [&](const std::string& name) {
    const std::string value = Lookup(environment, name);
    return value.empty() ? Lookup(environment, Lower(name)) : value;
  };
  const std::string name = server.secure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const Strings exempt = Split(Lower(setting("NO_PROXY")) + ",localhost,127.0.0.0/8,::1", ',');
  if (setting(name).empty() || std::ranges::any_of(exempt, [&](const auto& entry) {
        return IsExempt(server, Trim(entry));
      })) {
    return std::nullopt;
  }
  return Within(name, Url::Parse(setting(name)));
}

Async<StreamPtr> Dial(IoLoop& loop, Url server, std::optional<TlsClient> tls,
                      std::optional<Url> proxy) {
  return WithTimeout(loop, kConnectTimeout,
                     Connect(loop, std::move(server), std::move(tls), std::move(proxy)));
}

}  // namespace heliostat
