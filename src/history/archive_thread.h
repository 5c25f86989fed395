#pragma once

#include <functional>
#include <memory>

#include "history/archive.h"
#include "net/loop_thread.h"

namespace heliostat {

// Runs an Archive on its own thread, so that a hung disk blocks nothing else. Callbacks reach the
// archive in the order in which they are passed in, and must capture by value.
class ArchiveThread {
 public:
  using OnStall = LoopThread::OnStall;

  // The arguments after `home` are the Archive's. `locate` is called on the archive's thread.
  ArchiveThread(IoLoop& home, Path folder, bool is_volume, Archive::Locator locate);

  // Fails with kUnavailable while the disk hangs.
  Result<> CheckHealth() const { return thread_.CheckHealth(); }

  void Post(std::function<void(Archive&)> work);

  // Returns the result of `work`. Cancelling the call cancels `work` at its next co_await.
  template <typename T = void>
  Async<T> Call(std::function<Async<T>(Archive&)> work, OnStall on_stall = OnStall::kFail) {
    const auto result = std::make_shared<Result<T>>();
    LoopThread::Work keep = [work = std::move(work), result, slot = slot_](EventLoop&) -> Task<> {
      const std::shared_ptr<Archive> archive = slot->lock();
      *result = co_await work(*archive);
    };
    CO_TRY(co_await thread_.Run(std::move(keep), on_stall));
    co_return std::move(*result);
  }

 private:
  // Only the archive's thread uses the weak pointer. That thread's tasks own the archive.
  std::shared_ptr<std::weak_ptr<Archive>> slot_ = std::make_shared<std::weak_ptr<Archive>>();
  LoopThread thread_;
};

}  // namespace heliostat
