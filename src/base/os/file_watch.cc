#include "base/os/file_watch.h"

#include "base/encoding.h"

namespace heliostat {
namespace {

std::string Fingerprint(const Path& path) {
  constexpr size_t kMaxBytes = size_t{16} << 20U;
  const Result<std::string> text = ReadFile(path, kMaxBytes);
  return text ? Sha256(*text) : "";
}

}  // namespace

FileWatch::FileWatch(EventLoop& loop, Path path, std::function<void()> on_change)
    : loop_(loop),
      path_(std::move(path)),
      on_change_(std::move(on_change)),
      reported_(Fingerprint(path_)),
      last_seen_(reported_) {
  SchedulePoll();
}

// A change is reported only once two polls agree, because the file may be half written.
void FileWatch::SchedulePoll() {
  timer_ = loop_.After(400ms, [this] {
    const std::string seen = Fingerprint(path_);
    const bool is_settled = std::exchange(last_seen_, seen) == seen;
    if (is_settled && std::exchange(reported_, seen) != seen) on_change_();
    SchedulePoll();
  });
}

}  // namespace heliostat
