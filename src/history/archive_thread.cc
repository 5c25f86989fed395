#include "history/archive_thread.h"

#include "base/async/signal.h"

namespace heliostat {

ArchiveThread::ArchiveThread(IoLoop& home, Path folder, bool is_volume, Archive::Locator locate)
    : thread_(home, is_volume ? "the history volume" : "the disk that holds history") {
  thread_.Post([slot = slot_, folder = std::move(folder), is_volume,
                locate = std::move(locate)](EventLoop& loop) -> Task<> {
    const auto archive = std::make_shared<Archive>(loop, folder, is_volume, locate);
    *slot = archive;
    co_await Signal(loop).Wait();
  });
}

void ArchiveThread::Post(std::function<void(Archive&)> work) {
  thread_.Post([work = std::move(work), slot = slot_](EventLoop&) -> Task<> {
    work(*slot->lock());
    co_return;
  });
}

}  // namespace heliostat
