// A cluster's private network: a bridge in a namespace of its own, held by a small process for as
// long as any pod is attached. slirp4netns carries outbound connections, where it can run.

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>

#include "backends/local/addresses.h"
#include "backends/local/supervisor/children.h"
#include "backends/local/supervisor/namespaces.h"
#include "base/async/signal.h"
#include "base/log.h"
#include "base/os/process.h"
#include "net/socket.h"

namespace heliostat {
namespace {

// The holder greets a pod with one of the first two, and sends the third once the pod is attached.
// Any other message is an error.
constexpr std::string_view kHasUplink = "open";
constexpr std::string_view kNoUplink = "closed";
constexpr std::string_view kAttached = "attached";

// Runs `commands` in one `ip -batch`. They can refer to the namespace `network` as /proc/self/fd/3.
Result<> Configure(const std::string& commands, int network = -1) {
  TRY_ASSIGN(Pipe input, OpenPipe());
  TRY(WriteAll(input.writer.get(), commands));
  input.writer = Fd();
  Command command{.argv = {"ip", "-batch", "-"},
                  .descriptors = {{STDIN_FILENO, input.reader.get()}}};
  if (network >= 0) command.descriptors[3] = network;
  return Within("cannot set the network up", RunToEnd(std::move(command)));
}

Result<> EnterNewNamespaces() {
  const uid_t uid = geteuid();
  const gid_t gid = getegid();
  if (unshare(uid == 0 ? CLONE_NEWNET : CLONE_NEWUSER | CLONE_NEWNET) != 0) {
    return FailFromErrno("make a network namespace");
  }
  if (uid == 0) return {};
  TRY(WriteFile("/proc/self/setgroups", "deny"));
  TRY(WriteFile("/proc/self/uid_map", Format("0 {} 1", uid)));
  return WriteFile("/proc/self/gid_map", Format("0 {} 1", gid));
}

// Runs slirp4netns, which must start outside the network namespace but only after that exists.
class Uplink {
 public:
  Uplink() = default;
  Uplink(const Uplink&) = delete;
  Uplink& operator=(const Uplink&) = delete;
  ~Uplink() {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    AwaitExit(process_);
  }

  Result<> Prepare() {
    TRY(CheckOutbound());
    TRY_ASSIGN(Pipe exit_pipe, OpenPipe());
    TRY_ASSIGN(Pipe ready, OpenPipe());
    TRY_ASSIGN(process_,
               Spawn({.argv = {"sh", "-c", "read -r _ && exec \"$@\"", "sh", "slirp4netns",
                               "--mtu=65520", Format("--cidr={}", kPodSubnet), "--exit-fd=4",
                               "--ready-fd=3", std::to_string(getpid()), "tap0"},
                      .descriptors = {{0, exit_pipe.reader.get()},
                                      {3, ready.writer.get()},
                                      {4, exit_pipe.reader.get()}}}));
    exit_pipe_ = std::move(exit_pipe.writer);
    ready_ = std::move(ready.reader);
    return {};
  }

  Result<> Connect() const {
    TRY(WriteAll(exit_pipe_.get(), "\n"));
    if (ReadUpTo(ready_.get(), 1).value_or("").empty())
      return Fail(Code::kUnavailable, "slirp4netns did not start");
    return Configure("link set tap0 mtu 65520 master bridge0 up\n");
  }

 private:
  pid_t process_ = 0;
  Fd exit_pipe_;  // slirp4netns exits when this closes.
  Fd ready_;
};

std::string ResolverFile(bool has_uplink) {
  // Without an uplink, make the lookup of any name outside /etc/hosts fail at once.
  if (!has_uplink) return "nameserver 127.0.0.1\n";
  std::string text = Format("nameserver {}\n", kNameServer);
  for (const std::string& line : Split(ReadFile("/etc/resolv.conf").value_or(""), '\n')) {
    if (line.starts_with("search") || line.starts_with("options")) text += line + "\n";
  }
  return text;
}

class Holder {
 public:
  // `greeting` is kHasUplink, kNoUplink or the error from setting the network up.
  Holder(IoLoop& loop, std::string greeting)
      : loop_(loop),
        listener_(loop, Fd(kInheritedFd)),
        greeting_(std::move(greeting)),
        pod_left_(loop) {}

  Task<> Run() {
    acceptor_.Spawn(AcceptAll());
    co_await pod_left_.Wait(10s);
    while (!pods_.empty()) co_await pod_left_.Wait();
  }

 private:
  Task<> AcceptAll() {
    co_await loop_.Sleep(0ms);
    while (true) pods_.Spawn(Serve(Descriptor(loop_, co_await Accept(loop_, listener_))));
  }

  Task<> Serve(Descriptor pod) {
    const Fd users = OpenFile("/proc/self/ns/user", O_RDONLY).value_or(Fd());
    std::ignore = SendUnixMessage(pod.fd(), greeting_, {users.get()});
    if (Result<UnixMessage> request = co_await ReceiveUnixMessage(pod);
        request && !request->descriptors.empty()) {
      const std::string link = Format("pod{}", ++links_made_);
      const Result<> attached =
          Configure(Format("link add {} mtu 65520 master bridge0 up type veth peer name eth0 mtu "
                           "65520 netns /proc/self/fd/3\n",
                           link),
                    std::exchange(request->descriptors, {})[0].get());
      std::ignore = SendUnixMessage(pod.fd(), attached ? kAttached : attached.error().message);
      std::ignore = co_await ReceiveUnixMessage(pod);
      // Delete the link, because an open socket may keep the pod's namespace and address alive.
      std::ignore = Configure(Format("link delete {}\n", link));
    }
    pod_left_.Notify();
  }

  IoLoop& loop_;
  Descriptor listener_;
  std::string greeting_;
  int links_made_ = 0;
  Signal pod_left_;
  TaskGroup pods_;
  TaskGroup acceptor_;
};

Result<Fd> ConnectToHolder(const Path& folder) {
  TRY_ASSIGN(const Fd lock, LockFile(folder / "lock", Lock::kExclusive));
  const Path socket = folder / "control.sock";
  if (Result<Fd> connection = ConnectUnix(socket)) return connection;
  TRY_ASSIGN(const Fd listener, ListenUnix(socket));
  TRY(Spawn({.argv = {"heliostat", "internal", "network", folder},
             .descriptors = {{2, 2}, {kInheritedFd, listener.get()}},
             .program = ThisProgram(),
             .new_session = true}));
  return ConnectUnix(socket);
}

Result<> Attach(const Fd& holder, const UnixMessage& greeting, const std::string& address) {
  if (greeting.text != kHasUplink && greeting.text != kNoUplink)
    return Fail(Code::kUnavailable, "{}", greeting.text);
  if ((geteuid() != 0 && setns(greeting.descriptors.at(0).get(), CLONE_NEWUSER) != 0) ||
      unshare(CLONE_NEWNET) != 0) {
    return FailFromErrno("enter the cluster's network");
  }
  TRY_ASSIGN(const Fd network, OpenFile("/proc/self/ns/net", O_RDONLY));
  TRY(SendUnixMessage(holder.get(), "attach", {network.get()}));
  TRY_ASSIGN(const UnixMessage answer, ReadUnixMessage(holder.get()));
  if (answer.text != kAttached)
    return Fail(Code::kUnavailable, "cannot join the network: {}", answer.text);

  // Derive the MAC address from the IP address, so that no ARP cache entry goes stale.
  const int64_t host = ParseInt(Split(address, '.').back()).value_or(0);
  std::string commands = Format(
      "link set lo up\nlink set eth0 address 02:00:00:00:00:{:02x} up\naddress add {}/24 dev eth0\n"
      "route add unreachable {}\n",
      host, address, kMetadataAddress);
  if (greeting.text == kHasUplink) commands += Format("route add default via {}\n", kHostAddress);
  return Configure(commands);
}

}  // namespace

Result<> CheckOutbound() {
  if (!FindProgram("slirp4netns", ToolPath(GetEnv("PATH")))) {
    return Fail(Code::kNotFound, "slirp4netns is not installed");
  }
  TRY(OpenFile("/dev/net/tun", O_RDWR));
  return {};
}

Result<> HoldNetwork(const Path& folder) {
  fcntl(kInheritedFd, F_SETFD, FD_CLOEXEC);
  Uplink uplink;
  const auto set_up = [&]() -> Result<std::string> {
    const bool may_have_uplink = uplink.Prepare().has_value();
    TRY(EnterNewNamespaces());
    TRY(Configure("link add bridge0 up type bridge\n"));
    const Result<> connected = may_have_uplink ? uplink.Connect() : Result<>();
    if (!connected)
      LogWarning("pods cannot make outbound connections: {}", connected.error().message);
    const bool has_uplink = may_have_uplink && connected;
    TRY(WriteFile(folder / "resolv.conf", ResolverFile(has_uplink), 0644));
    return std::string(has_uplink ? kHasUplink : kNoUplink);
  };
  const Result<std::string> greeting = set_up();
  IoLoop loop;
  Holder holder(loop, greeting ? *greeting : greeting.error().message);
  loop.Run(holder.Run());
  return {};
}

Result<Fd> JoinNetwork(const Path& folder, const std::string& address) {
  // A holder whose last pod has just left closes without a greeting.
  for (int tries = 0; tries < 5; ++tries) {
    TRY_ASSIGN(Fd holder, ConnectToHolder(folder));
    const UnixMessage greeting = ReadUnixMessage(holder.get()).value_or(UnixMessage());
    if (greeting.text.empty()) continue;
    TRY(Attach(holder, greeting, address));
    return holder;
  }
  return Fail(Code::kUnavailable, "the process that holds the cluster's network keeps exiting");
}

}  // namespace heliostat
