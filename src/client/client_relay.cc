#include "client/client_relay.h"

#include "net/http/reader.h"
#include "net/peer.h"
#include "net/socket.h"
#include "store/rest.h"

namespace heliostat {

ClientRelay::ClientRelay(Target& target, const RayAccess& ray, Fd listener)
    : target_(target),
      ray_(ray),
      port_(LocalPort(listener)),
      listener_(target.loop(), std::move(listener)) {
  tasks_.Spawn(AcceptAll());
}

std::string ClientRelay::Instructions() const {
  std::string address = Format("ray://127.0.0.1:{}", port_);
  if (ray_.token.empty()) return address;
  return Format("{}\nRAY_AUTH_MODE=token RAY_AUTH_TOKEN={}", address, ShellQuote(ray_.token));
}

Task<> ClientRelay::AcceptAll() {
  while (true) tasks_.Spawn(ServeClient(co_await Accept(target_.loop(), listener_)));
}

Task<> ClientRelay::ServeClient(Fd client) {
  if (ray_.token.empty() && !PeerIsThisUser(client)) {
    target_.listener().Notice("refused a connection from another user");
    co_return;
  }
  const StreamPtr stream = OpenStream(target_.loop(), std::move(client));
  // A head is ready a moment before its client server listens.
  Result<> relayed = co_await Relay(*stream);
  for (int tries = 0; tries < 50 && FailedWith(relayed, Code::kUnavailable); ++tries) {
    co_await target_.loop().Sleep(200ms);
    relayed = co_await Relay(*stream);
  }
  if (!relayed) target_.listener().Notice("{}", relayed.error().message);
}

Async<> ClientRelay::Relay(Stream& client) {
  if (target_.is_local()) co_return co_await RelayLocally(client);
  CO_TRY_ASSIGN(const StreamPtr head,
                co_await target_.connection().ForwardPort(ray_.dashboard.pod, ray_.client_port));
  co_await Splice(target_.loop(), client, *head);
  co_return {};
}

Async<> ClientRelay::RelayLocally(Stream& client) {
  const HttpRequest request{
      .target = Format("{}:{}/tunnel", RestPath(Kind::kPod, ray_.dashboard.pod), ray_.client_port),
      .headers = {{"Host", "localhost"}}};
  CO_TRY_ASSIGN(const std::string text, Serialize(request));
  CO_TRY_ASSIGN(const StreamPtr service, co_await target_.connection().Dial());
  CO_TRY(co_await service->Write(text));
  HttpReader reader(*service);
  CO_TRY_ASSIGN(HttpResponse response, co_await reader.ReadResponseHead());
  if (response.status != 101) {
    response.body = (co_await reader.ReadWholeBody(4096)).value_or("");
    co_return Failure(ResponseToError(response));
  }
  CO_TRY(co_await client.Write(reader.TakeUnread()));
  co_await Splice(target_.loop(), client, *service);
  co_return {};
}

}  // namespace heliostat
