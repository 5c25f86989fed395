#pragma once

#include "base/async/task_group.h"
#include "net/stream.h"

namespace heliostat {

// Listens on a loopback port: `preferred` if that is free, and otherwise any.
Result<Fd> ListenOnLoopback(int preferred);

// Joins each connection that a loopback listener accepts to one that `dial` opens, until the relay
// is destroyed. Other users of the machine are turned away.
class TcpRelay {
 public:
  TcpRelay(IoLoop& loop, Fd listener, Dialer dial,
           std::function<void(const std::string&)> on_failure);

 private:
  Task<> AcceptAll();
  Task<> Join(Fd client);

  IoLoop& loop_;
  Descriptor listener_;
  Dialer dial_;
  std::function<void(const std::string&)> on_failure_;
  TaskGroup tasks_;
};

}  // namespace heliostat
