#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>

#include "base/async/event_loop.h"
#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// The real event loop: the machine's clock, descriptors, signals and name lookups.
// It makes the process ignore SIGPIPE, so that a closed peer is an ordinary failure.
class IoLoop : public EventLoop {
 public:
  IoLoop();
  ~IoLoop() override;

  Time Now() const override { return WallClock(); }
  Duration Uptime() const override;

  // From now on `handler` runs, on the loop, for each of these signals.
  void OnSignals(std::initializer_list<int> numbers, std::function<void(int)> handler);

  // Runs `callback` on the loop, after those posted before it. Any thread may call this.
  void Post(std::function<void()> callback);

  // The numeric addresses of `host`, best first.
  Async<Strings> Resolve(std::string host);

 private:
  friend class Descriptor;
  struct State;

  void Poll(std::optional<Duration> limit) override;

  std::unique_ptr<State> state_;
};

// A socket or pipe, made non-blocking, that tasks can wait on. A wait may end early, so try the
// call first and wait only when it would block.
class Descriptor {
 public:
  Descriptor(IoLoop& loop, Fd fd);

  int fd() const;
  Task<> Readable();
  Task<> Writable();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace heliostat
