#include "backends/local/supervisor/handler.h"

#include "api/core/pod.h"
#include "net/http/client.h"
#include "net/socket.h"

namespace heliostat {

Async<> RunHandler(JsonView handler, PodContext& pod, const ContainerRecipe& container,
                   ContainerProcess& process) {
  if (handler["exec"].exists())
    co_return co_await process.Execute(handler["exec"]["command"].TextItems());
  if (handler["sleep"].exists()) {
    co_await pod.loop.Sleep(Seconds(handler["sleep"]["seconds"].Int().value_or(0)));
    co_return {};
  }
  const JsonView http = handler["httpGet"];
  const JsonView target =
      http.exists() ? http : handler[handler["grpc"].exists() ? "grpc" : "tcpSocket"];
  const std::optional<int> port = ResolvePort(target["port"], container.spec);
  if (!port)
    co_return Fail(Code::kInvalid, "the container has no port \"{}\"", target["port"].ScalarText());
  const std::string host = target["host"].Text(pod.recipe.address);
  const Dialer dial = [&] { return ConnectTcp(pod.loop, host, pod.recipe.loopback.Port(*port)); };
  if (!http.exists() || http["scheme"].Text() == "HTTPS") {
    CO_TRY(co_await dial());
    co_return {};
  }

  const std::string path = http["path"].Text();
  HttpRequest request{.target = path.starts_with('/') ? path : "/" + path};
  for (const JsonView header : http["httpHeaders"].Items()) {
    request.headers.Add(header["name"].Text(), header["value"].Text());
  }
  HttpClient client(pod.loop, dial, Format("{}:{}", host, *port));
  CO_TRY_ASSIGN(const HttpResponse response, co_await client.Send(std::move(request)));
  if (response.status >= 400)
    co_return Fail(Code::kUnavailable, "GET {} gave HTTP {}", path, response.status);
  co_return {};
}

}  // namespace heliostat
