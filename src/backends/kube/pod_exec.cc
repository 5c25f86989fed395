#include "backends/kube/pod_exec.h"

#include "base/async/semaphore.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "net/http/websocket.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// Version 5 came with Kubernetes 1.30, and adds only the message that closes a channel.
constexpr std::string_view kExecProtocol = "v5.channel.k8s.io";
constexpr std::string_view kOlderExecProtocol = "v4.channel.k8s.io";

// The first byte of each message names its channel.
enum class Channel : uint8_t { kInput, kOutput, kErrors, kStatus, kResize, kClose = 255 };

// Load balancers in front of an API server close a connection that is idle for a minute.
constexpr Duration kPingInterval = 20s;

std::string ChannelByte(Channel channel) { return BigEndian(std::to_underlying(channel), 1); }

std::string ExecTarget(const Key& pod, const ExecRequest& request) {
  std::string target =
      Format("{}/exec?container={}&stdin={}&stdout=true&stderr={}&tty={}",
             RestPath(Kind::kPod, pod), PercentEncode(request.container), request.has_input,
             !request.terminal.has_value(), request.terminal.has_value());
  for (const std::string& word : request.argv) target += "&command=" + PercentEncode(word);
  return target;
}

// A container runtime reports a program that it cannot start as a failure with no exit code.
Result<int> ExitCodeInStatus(JsonView status, const BodySink& errors) {
  if (status["status"].Text() == "Success") return 0;
  const JsonView cause = status["details"]["causes"].Find("reason", "ExitCode");
  if (const std::optional<int64_t> code = ParseInt(cause["message"].Text()); code > 0)
    return static_cast<int>(std::min<int64_t>(*code, 255));
  const std::string message = status["message"].Text("Kubernetes sent no exit code");
  const std::string_view reason = Cut(message, "exec: \"").after;
  if (reason.empty()) return Fail(Code::kUnavailable, "{}", message);
  TRY(errors(Format("cannot run \"{}\n", Cut(reason, ": unknown").before)));
  return reason.contains("not found") || reason.contains("no such file") ? 127 : 126;
}

class KubeProcess : public PodProcess {
 public:
  KubeProcess(EventLoop& loop, std::unique_ptr<WebSocket> socket, bool can_close_input)
      : loop_(loop),
        socket_(std::move(socket)),
        can_close_input_(can_close_input),
        writers_(loop, 1) {
    pinger_.Spawn(KeepPinging());
  }

  Async<> WriteInput(std::string_view bytes) override { return Send(Channel::kInput, bytes); }

  Async<> CloseInput() override {
    if (can_close_input_) co_return co_await Send(Channel::kClose, ChannelByte(Channel::kInput));
    co_return Fail(Code::kInvalid,
                   "Kubernetes before 1.30 cannot tell the command that its input has ended, so a "
                   "command that reads to the end will wait");
  }

  Async<> Resize(WindowSize size) override {
    const std::string text = WriteJson(JsonObject{{"Width", size.columns}, {"Height", size.rows}});
    co_return co_await Send(Channel::kResize, text);
  }

  Async<int> Wait(BodySink output, BodySink errors) override {
    std::string status;
    while (true) {
      CO_TRY_ASSIGN(const std::string message,
                    Within("the connection to the pod broke", co_await socket_->ReadMessage()));
      if (message.empty())
        co_return Fail(Code::kUnavailable,
                       "the connection to the pod closed before the command's exit code came");
      const auto channel = static_cast<Channel>(message.front());
      const std::string_view bytes = std::string_view(message).substr(1);
      if (bytes.empty()) continue;
      if (channel == Channel::kOutput) CO_TRY(output(bytes));
      if (channel == Channel::kErrors) CO_TRY(errors(bytes));
      if (channel != Channel::kStatus) continue;
      status += bytes;
      if (const Result<Json> whole = ParseJson(status)) co_return ExitCodeInStatus(*whole, errors);
    }
  }

 private:
  Async<> Send(Channel channel, std::string_view bytes) {
    const std::string message = ChannelByte(channel).append(bytes);
    co_return co_await writers_.Run(socket_->Write(message));
  }

  Task<> KeepPinging() {
    while (true) {
      co_await loop_.Sleep(kPingInterval);
      if (!co_await writers_.Run(socket_->Ping())) co_return;
    }
  }

  EventLoop& loop_;
  std::unique_ptr<WebSocket> socket_;
  bool can_close_input_;
  Semaphore writers_;
  TaskGroup pinger_;
};

}  // namespace

Async<PodProcessPtr> ExecOnKubernetes(EventLoop& loop, ApiConnection& connection, Key pod,
                                      ExecRequest request) {
  HttpRequest upgrade{
      .target = ExecTarget(pod, request),
      .headers = WebSocketHeaders(Format("{}, {}", kExecProtocol, kOlderExecProtocol))};
  CO_TRY_ASSIGN(ApiConnection::Upgraded upgraded,
                co_await connection.SwitchProtocols(std::move(upgrade)));
  const HttpResponse& response = upgraded.response;
  if (response.status == 403) {
    co_return Fail(
        Code::kDenied,
        "{}. Running a command in a pod needs the get and create permissions on pods/exec",
        ResponseToError(response).message);
  }
  if (response.status != 101) {
    const Error error = ResponseToError(response);
    co_return Fail(error.code, "the API server opened no WebSocket to pod {}: {}", pod.name,
                   error.message);
  }
  PodProcessPtr process = std::make_unique<KubeProcess>(
      loop, OverWebSocket(std::move(upgraded.stream), std::move(upgraded.unread)),
      response.headers.Get("Sec-WebSocket-Protocol") == kExecProtocol);
  // A command that has ended already takes no size, and Wait still reports its end.
  if (request.terminal) std::ignore = co_await process->Resize(*request.terminal);
  co_return process;
}

}  // namespace heliostat
