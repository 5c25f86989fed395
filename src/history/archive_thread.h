#pragma once

#include <functional>
#include <memory>

#include "history/archive.h"
#include "net/loop_thread.h"

namespace heliostat {

// An Archive on a thread of its own, so that a disk that hangs holds up nothing else. Work reaches
// the archive in the order in which it is handed over, and must capture by value.
class ArchiveThread {
 public:
  using OnStall = LoopThread::OnStall;

  // The arguments after `home` are the Archive's. `locate` is called on the archive's thread.
  ArchiveThread(IoLoop& home, Path folder, bool is_volume, Archive::Locator locate);

  // Fails with kUnavailable while the disk hangs.
  Result<> CheckHealth() const { return thread_.CheckHealth(); }

  void Post(std::function<void(Archive&)> work);

  // Gives what `work` gives. Cancelling this cancels `work` at its next wait.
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
  // Only the archive's thread reads and writes what this points at. Its tasks own the archive.
  std::shared_ptr<std::weak_ptr<Archive>> slot_ = std::make_shared<std::weak_ptr<Archive>>();
  LoopThread thread_;
};

}  // namespace heliostat
