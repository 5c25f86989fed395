#include "net/io_loop.h"

#include <csignal>
#include <list>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "base/async/signal.h"

namespace heliostat {

namespace asio = boost::asio;
using boost::system::error_code;

namespace {

void HandleSignals(asio::signal_set& set, std::function<void(int)> handler) {
  set.async_wait([&set, handler = std::move(handler)](error_code error, int number) mutable {
    if (error) return;
    handler(number);
    HandleSignals(set, std::move(handler));  // Asio queues the signals that arrive in between.
  });
}

}  // namespace

struct IoLoop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> never_idle{context.get_executor()};
  std::list<asio::signal_set> signal_sets;
};

IoLoop::IoLoop() : state_(std::make_unique<State>()) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
}

IoLoop::~IoLoop() = default;

void IoLoop::OnSignals(std::initializer_list<int> numbers, std::function<void(int)> handler) {
  asio::signal_set& set = state_->signal_sets.emplace_back(state_->context);
  for (const int number : numbers) set.add(number);
  HandleSignals(set, std::move(handler));
}

void IoLoop::Post(std::function<void()> callback) {
  asio::post(state_->context, std::move(callback));
}

Async<Strings> IoLoop::Resolve(std::string host) {
  error_code not_numeric;
  asio::ip::make_address(host, not_numeric);
  if (!not_numeric) co_return Strings{host};

  struct Answer {
    explicit Answer(EventLoop& loop) : arrived(loop) {}
    Signal arrived;
    error_code error;
    Strings addresses;
  };
  const auto answer = std::make_shared<Answer>(*this);
  asio::ip::tcp::resolver resolver(state_->context);
  resolver.async_resolve(host, "", [answer](error_code error, const auto& entries) {
    answer->error = error;
    for (const auto& entry : entries) {
      answer->addresses.push_back(entry.endpoint().address().to_string());
    }
    answer->arrived.Notify();
  });
  co_await answer->arrived.Wait();
  if (answer->error) {
    co_return Fail(Code::kUnavailable, "cannot look up {}: {}", host, answer->error.message());
  }
  co_return answer->addresses;
}

Duration IoLoop::Uptime() const {
  return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

void IoLoop::Poll(std::optional<Duration> limit) {
  if (!limit) {
    state_->context.run_one();
  } else if (*limit > 0ms) {
    state_->context.run_one_for(*limit);
  }
  state_->context.poll();
}

struct Descriptor::State : std::enable_shared_from_this<State> {
  struct Direction {
    Signal ready;
    bool armed = false;
  };

  State(IoLoop& loop, Fd fd)
      : descriptor(loop.state_->context, fd.Release()),
        reading{Signal(loop)},
        writing{Signal(loop)} {
    descriptor.native_non_blocking(true);
  }

  // An async_wait stays pending when its task is cancelled, so the next task reuses it.
  Task<> Await(asio::posix::descriptor_base::wait_type type, Direction& direction) {
    if (!std::exchange(direction.armed, true)) {
      descriptor.async_wait(type, [alive = weak_from_this(), &direction](error_code) {
        if (alive.expired()) return;
        direction.armed = false;
        direction.ready.Notify();
      });
    }
    co_await direction.ready.Wait();
  }

  asio::posix::stream_descriptor descriptor;
  Direction reading;
  Direction writing;
};

Descriptor::Descriptor(IoLoop& loop, Fd fd)
    : state_(std::make_shared<State>(loop, std::move(fd))) {}

int Descriptor::fd() const { return state_->descriptor.native_handle(); }

Task<> Descriptor::Readable() {
  return state_->Await(asio::posix::descriptor_base::wait_read, state_->reading);
}

Task<> Descriptor::Writable() {
  return state_->Await(asio::posix::descriptor_base::wait_write, state_->writing);
}

}  // namespace heliostat
