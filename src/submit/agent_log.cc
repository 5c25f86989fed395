#include "submit/agent_log.h"

#include "base/encoding.h"
#include "base/signal.h"
#include "net/http_client.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Async<> ReadFromAgent(IoLoop& loop, const SubmitOptions& options, Url agent, uint64_t offset,
                      BodySink sink) {
  HttpClient client(
      loop, [&] { return WithTimeout(loop, 1s, ConnectTcp(loop, agent.host, agent.port)); },
      agent.Authority());
  HttpRequest request{"HEAD", "/logs/" + PercentEncode(Format("job-driver-{}.log", options.job_id)),
                      options.headers};
  request.headers.Set("Range", Format("bytes={}-", offset));
  // Asked first, since a server that ignored the range would have us print the start again.
  CO_TRY_ASSIGN(HttpResponse response, co_await client.Send(request));
  if (response.headers.Get("Content-Range") == Format("bytes */{}", offset)) co_return {};
  if (response.status == 206) {
    request.method = "GET";
    CO_TRY_ASSIGN(response, co_await client.Send(std::move(request), std::move(sink)));
  }
  if (response.status != 206)
    co_return Fail(Code::kUnavailable, "the agent gave HTTP {}", response.status);
  co_return {};
}

}  // namespace

JobLog::Shortcut AgentShortcut(IoLoop& loop, const SubmitOptions& options,
                               const std::string& agent_address) {
  const Url& dashboard = options.address;
  const Result<Url> agent = Url::Parse(agent_address);
  if (!agent || dashboard.secure || !dashboard.path.empty()) return nullptr;
  const bool both_are_here =
      (dashboard.host == "localhost" || IsOwnAddress(dashboard.host)) && IsOwnAddress(agent->host);
  if (agent->host != dashboard.host && !both_are_here) return nullptr;
  return [&loop, &options, url = *agent](uint64_t offset, BodySink sink) {
    return ReadFromAgent(loop, options, url, offset, std::move(sink));
  };
}

}  // namespace heliostat
