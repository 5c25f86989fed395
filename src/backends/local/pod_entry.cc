#include "backends/local/pod_entry.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "backends/local/addresses.h"
#include "backends/local/supervisor/exec.h"
#include "backends/local/supervisor/supervisor.h"
#include "base/json/text.h"
#include "net/socket.h"

namespace heliostat {
namespace {

// Both ends of what connects us to a command's standard input, output and error.
struct StandardStreams {
  std::array<Fd, 3> ours;
  std::array<Fd, 3> theirs;
};

Fd CopyOf(const Fd& fd) { return Fd(fcntl(fd.get(), F_DUPFD_CLOEXEC, 0)); }

Result<> SetWindowSize(int terminal, WindowSize size) {
  const winsize window{.ws_row = size.rows, .ws_col = size.columns};
  if (ioctl(terminal, TIOCSWINSZ, &window) != 0) return FailFromErrno("resize the terminal");
  return {};
}

Result<StandardStreams> OpenTerminalStreams(WindowSize size) {
  const Fd master(posix_openpt(O_RDWR | O_NOCTTY));
  std::array<char, 128> name{};
  if (!master.valid() || grantpt(master.get()) != 0 || unlockpt(master.get()) != 0 ||
      ptsname_r(master.get(), name.data(), name.size()) != 0)
    return FailFromErrno("open a terminal");
  TRY_ASSIGN(const Fd slave, OpenFile(name.data(), O_RDWR | O_NOCTTY));
  TRY(SetWindowSize(master.get(), size));
  return StandardStreams{{CopyOf(master), CopyOf(master), Fd()},
                         {CopyOf(slave), CopyOf(slave), CopyOf(slave)}};
}

Result<StandardStreams> OpenPipeStreams() {
  TRY_ASSIGN(Pipe input, OpenPipe());
  TRY_ASSIGN(Pipe output, OpenPipe());
  TRY_ASSIGN(Pipe errors, OpenPipe());
  return StandardStreams{
      {std::move(input.writer), std::move(output.reader), std::move(errors.reader)},
      {std::move(input.reader), std::move(output.writer), std::move(errors.writer)}};
}

// Passes on what can be read at once, up to the most that a pipe holds. Returns false at the end.
Result<bool> PassOnAvailable(const Descriptor& from, const BodySink& sink) {
  constexpr size_t kLargestPipe = size_t{1} << 20U;
  std::string buffer(size_t{64} << 10U, '\0');
  for (size_t total = 0; total < kLargestPipe;) {
    const ssize_t count = read(from.fd(), buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    // A terminal ends with the error EIO.
    if (count <= 0) return count < 0 && errno == EAGAIN;
    TRY(sink(std::string_view(buffer).substr(0, static_cast<size_t>(count))));
    total += static_cast<size_t>(count);
  }
  return true;
}

class LocalProcess : public PodProcess {
 public:
  LocalProcess(IoLoop& loop, StreamPtr supervisor, std::array<Fd, 3> ends)
      : loop_(loop),
        supervisor_(std::move(supervisor)),
        input_(OpenStream(loop, std::move(ends[0]))),
        output_(loop, std::move(ends[1])) {
    if (ends[2].valid()) errors_.emplace(loop, std::move(ends[2]));
  }

  Async<> WriteInput(std::string_view bytes) override {
    if (!input_) co_return Fail(Code::kInvalid, "the command's input is closed");
    co_return co_await input_->Write(bytes);
  }

  Async<> CloseInput() override {
    input_.reset();
    co_return {};
  }

  Async<> Resize(WindowSize size) override { co_return SetWindowSize(output_.fd(), size); }

  // A process that the command leaves behind may hold its output open, so the end is not awaited.
  Async<int> Wait(BodySink output, BodySink errors) override {
    Result<std::string> answer;
    const auto await_answer = [&]() -> Task<> { answer = co_await ReadToEnd(*supervisor_, 4096); };
    const auto pass_on = [&](Descriptor* from, const BodySink* sink) -> Task<> {
      Result<bool> is_open = from != nullptr;
      while (is_open.value_or(false)) {
        pollfd entry{.fd = from->fd(), .events = POLLIN};
        co_await (poll(&entry, 1, 0) > 0 ? loop_.Sleep(0ms) : from->Readable());
        is_open = PassOnAvailable(*from, *sink);
      }
      if (is_open) co_await Signal(loop_).Wait();
      answer = Failure(is_open.error());
    };
    co_await Race(
        loop_, await_answer(),
        Race(loop_, pass_on(&output_, &output), pass_on(errors_ ? &*errors_ : nullptr, &errors)));
    CO_TRY(answer);
    CO_TRY(PassOnAvailable(output_, output));
    if (errors_) CO_TRY(PassOnAvailable(*errors_, errors));

    const Json parsed = ParseJson(*answer).value_or(Json());
    if (const std::optional<int64_t> code = JsonView(parsed)["exitCode"].Int())
      co_return static_cast<int>(*code);
    co_return Fail(Code::kUnavailable, "{}",
                   JsonView(parsed)["error"].Text("the pod ended before the command did"));
  }

 private:
  IoLoop& loop_;
  StreamPtr supervisor_;
  StreamPtr input_;
  Descriptor output_;
  std::optional<Descriptor> errors_;  // Is empty for a terminal.
};

}  // namespace

Async<PodProcessPtr> ExecInLocalPod(IoLoop& loop, PodFolder folder, ExecRequest request) {
  CO_TRY_ASSIGN(StandardStreams streams,
                request.terminal ? OpenTerminalStreams(*request.terminal) : OpenPipeStreams());
  Result<Fd> connection = ConnectUnix(folder.socket());
  if (!connection) co_return Fail(Code::kUnavailable, "the pod is not running");
  CO_TRY(
      SendUnixMessage(connection->get(), supervisor::kExec,
                      {streams.theirs[0].get(), streams.theirs[1].get(), streams.theirs[2].get()}));
  StreamPtr supervisor = OpenStream(loop, *std::move(connection));
  if ((co_await supervisor->Read()).value_or("").empty()) {
    co_return Fail(Code::kUnavailable,
                   "cannot run a command in the pod: it has just ended, or was started by a "
                   "Heliostat release without `exec`");
  }
  const std::string type = GetEnv("TERM");
  const std::string line = WriteExecLine(request, type.empty() ? "xterm" : type);
  CO_TRY(co_await supervisor->Write(line));
  PodProcessPtr process =
      std::make_unique<LocalProcess>(loop, std::move(supervisor), std::move(streams.ours));
  if (!request.has_input) CO_TRY(co_await process->CloseInput());
  co_return process;
}

Async<StreamPtr> ConnectInLocalPod(IoLoop& loop, PodFolder folder, int port) {
  const Result<PodRecipe> recipe = PodRecipe::Load(folder.recipe());
  const auto connect_to = [&](std::string address) -> Async<StreamPtr> {
    Result<Fd> socket = co_await OpenSocketInPod(loop, folder);
    if (!recipe || !socket) co_return Fail(Code::kUnavailable, "the pod is not running");
    co_return co_await ConnectSocket(loop, *std::move(socket), std::move(address),
                                     recipe->loopback.Port(port));
  };
  Result<StreamPtr> first = co_await connect_to(std::string(kLoopbackAddress));
  if (first || !recipe || recipe->address == kLoopbackAddress) co_return first;
  co_return co_await connect_to(recipe->address);
}

std::optional<int> MachinePortOf(const PodFolder& folder, int port) {
  const Result<PodRecipe> recipe = PodRecipe::Load(folder.recipe());
  if (!recipe || recipe->isolation != Isolation::kNone) return std::nullopt;
  return recipe->loopback.Port(port);
}

}  // namespace heliostat
