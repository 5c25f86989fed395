#include "client/log_reader.h"

#include <algorithm>
#include <deque>

#include "client/history_client.h"
#include "client/job_log.h"

namespace heliostat {
namespace {

constexpr size_t kLogReaderPiece = size_t{1} << 20U;

// Finds the matches in a log that is fed to it piece by piece.
class LogScanner {
 public:
  LogScanner(std::string_view text, size_t most) : text_(Lower(text)), most_(most) {}

  void Feed(std::string_view piece) {
    while (!piece.empty() && !is_full()) {
      const size_t line_end = piece.find('\n');
      const size_t taken = line_end == std::string_view::npos ? piece.size() : line_end + 1;
      line_ += piece.substr(0, taken);
      piece.remove_prefix(taken);
      if (line_end != std::string_view::npos || line_.size() >= kLogReaderPiece) EndLine();
    }
  }

  void EndLine() {
    constexpr size_t kLinesOfContext = 3;
    constexpr size_t kShownAround = 150;
    const int64_t length = std::ssize(line_);
    if (line_.contains('\x1b') || line_.contains('\r')) line_ = PlainText(line_);
    if (const size_t at = Lower(line_).find(text_); at != std::string::npos && !is_full()) {
      // The window that starts at the context must reach the match.
      const int64_t context = std::max(
          starts_.front(), starts_.back() + static_cast<int64_t>(at) - (LogWindow::kMostBytes / 2));
      matches_.push_back(
          {context, std::string(Trim(std::string_view(line_).substr(
                        at - std::min(at, kShownAround), text_.size() + (2 * kShownAround))))});
    }
    starts_.push_back(starts_.back() + length);
    if (starts_.size() > kLinesOfContext + 1) starts_.pop_front();
    line_.clear();
  }

  bool is_full() const { return matches_.size() == most_; }
  const std::vector<LogMatch>& matches() const { return matches_; }

 private:
  std::string text_;
  size_t most_;
  std::string line_;
  std::deque<int64_t> starts_ = {0};  // The offsets of this line and of a few before it.
  std::vector<LogMatch> matches_;
};

}  // namespace

Async<LogReader> LogReader::Open(Target& target, FoundObject job, std::optional<int64_t> attempt,
                                 Source source) {
  CO_TRY_ASSIGN(const int64_t number, ChooseAttempt(job.object, attempt));
  LogReader reader(target, job, {job.object.ns(), job.object.uid(), number});
  if (source == Source::kWorkers) {
    std::string& text = reader.workers_.emplace();
    CO_TRY(co_await ReadJobWorkerLogs(target, job, {.attempt = number}, [&](std::string_view all) {
      text += all;
      return true;
    }));
    reader.size_ = std::ssize(text);
    co_return reader;
  }
  HistoryClient history(target);
  // Where history has nothing, ReadJobLog asks Ray, or says why there is no log.
  if (const int64_t size = (co_await history.FindLogTail(reader.attempt_, 0)).value_or(0)) {
    reader.size_ = size;
    if (number == CurrentAttempt(job.object)) ReportIncompleteLog(target, job.object);
  }
  co_return reader;
}

Async<std::string> LogReader::Read(int64_t offset) const {
  if (size_ && offset >= *size_) co_return "";
  if (workers_) co_return workers_->substr(offset, kLogReaderPiece);
  std::string piece;
  if (size_) {
    HistoryClient history(*target_);
    CO_TRY_ASSIGN(piece, co_await history.ReadLog(attempt_, offset));
    if (piece.empty()) co_return Fail(Code::kNotFound, "the log has just passed its retention");
    co_return piece.substr(0, *size_ - offset);
  }
  const JobLogOptions options{.attempt = attempt_.number, .offset = offset};
  CO_TRY(co_await ReadJobLog(*target_, job_, options, [&](std::string_view bytes) {
    return (piece += bytes).size() < kLogReaderPiece;
  }));
  co_return piece;
}

Async<LogWindow> LogReader::Window(int64_t start, int64_t end) const {
  LogWindow window{.start = start};
  std::string& bytes = window.lines;
  while (!window.is_last && start + std::ssize(bytes) <= end) {
    CO_TRY_ASSIGN(const std::string piece, co_await Read(start + std::ssize(bytes)));
    bytes += piece;
    window.is_last = piece.empty();
  }
  if (!window.is_last) bytes.resize(end - start);
  // A line that fills the whole window is cut where the window ends.
  if (const size_t whole = bytes.find_last_of("\r\n") + 1; whole > 0 || window.is_last) {
    if (window.is_last) window.unfinished = bytes.substr(whole);
    bytes.resize(whole);
  }
  window.end = start + std::ssize(bytes);
  co_return window;
}

Async<LogWindow> LogReader::WindowFrom(int64_t start) const {
  return Window(start, start + LogWindow::kMostBytes);
}

Async<LogWindow> LogReader::WindowBefore(std::optional<int64_t> end) const {
  int64_t last = end.value_or(size_.value_or(0));
  for (bool has_more = !end && !size_; has_more;) {
    CO_TRY_ASSIGN(const std::string piece, co_await Read(last));
    last += std::ssize(piece);
    has_more = piece.size() >= kLogReaderPiece;
  }
  const int64_t start = std::max<int64_t>(last - LogWindow::kMostBytes, 0);
  CO_TRY_ASSIGN(LogWindow window, co_await Window(start, last));
  // The window before this one has the line that began earlier.
  if (const size_t partial = window.lines.find('\n') + 1;
      start > 0 && partial < window.lines.size()) {
    window.lines.erase(0, partial);
    window.start += static_cast<int64_t>(partial);
  }
  co_return window;
}

Async<std::vector<LogMatch>> LogReader::Search(std::string text, size_t most) const {
  LogScanner scanner(text, most);
  for (int64_t offset = 0; !scanner.is_full();) {
    CO_TRY_ASSIGN(const std::string piece, co_await Read(offset));
    if (piece.empty()) break;
    scanner.Feed(piece);
    offset += std::ssize(piece);
  }
  scanner.EndLine();
  co_return scanner.matches();
}

}  // namespace heliostat
