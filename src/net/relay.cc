#include "net/relay.h"

#include "net/peer.h"
#include "net/socket.h"

namespace heliostat {

Result<Fd> ListenOnLoopback(int preferred) {
  Result<Fd> listener = ListenTcp("127.0.0.1", preferred);
  return listener ? std::move(listener) : ListenTcp("127.0.0.1", 0);
}

TcpRelay::TcpRelay(IoLoop& loop, Fd listener, Dialer dial,
                   std::function<void(const std::string&)> on_failure)
    : loop_(loop),
      listener_(loop, std::move(listener)),
      dial_(std::move(dial)),
      on_failure_(std::move(on_failure)) {
  tasks_.Spawn(AcceptAll());
}

Task<> TcpRelay::AcceptAll() {
  while (true) tasks_.Spawn(Join(co_await Accept(loop_, listener_)));
}

Task<> TcpRelay::Join(Fd client) {
  if (!PeerIsThisUser(client))
    co_return on_failure_("it came from another user, or had already closed");
  const StreamPtr stream = OpenStream(loop_, std::move(client));
  const Result<StreamPtr> server = co_await dial_();
  if (!server) co_return on_failure_(server.error().message);
  co_await Splice(loop_, *stream, **server);
}

}  // namespace heliostat
