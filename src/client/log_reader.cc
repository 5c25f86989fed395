#include "client/log_reader.h"

#include <algorithm>
#include <deque>

#include "client/history_client.h"
#include "client/job_log.h"

namespace heliostat {
namespace {

constexpr size_t kLogReaderPiece = size_t{1} << 20U;

constexpr size_t kKeptOfUnrecordedLog = size_t{8} << 20U;

// Takes an incomplete line off the window's end, unless it fills a window that is not the last.
void EndAtLine(LogWindow& window) {
  const size_t whole = window.lines.find_last_of("\r\n") + 1;
  if (whole == 0 && !window.is_last) return;
  if (window.is_last) window.unfinished = window.lines.substr(whole);
  window.lines.resize(whole);
  window.end = window.start + std::ssize(window.lines);
}

// Finds the matches in a log that is fed to it piece by piece.
class LogScanner {
 public:
  LogScanner(std::string_view text, size_t most, int64_t start)
      : text_(Lower(text)), most_(most), starts_({start}) {}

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
    const size_t last_redraw = Trim(line_).rfind('\r') + 1;
    if (line_.contains('\x1b') || line_.contains('\r')) line_ = PlainText(line_);
    if (const size_t at = Lower(line_).find(text_); at != std::string::npos && !is_full()) {
      // The window that starts at the context must reach the match.
      const int64_t context =
          std::max(starts_.front(), starts_.back() + static_cast<int64_t>(last_redraw + at) -
                                        (LogWindow::kMostBytes / 2));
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
  std::deque<int64_t> starts_;  // The offsets of this line and of a few before it.
  std::vector<LogMatch> matches_;
};

}  // namespace

Async<LogReader> LogReader::Open(Target& target, FoundObject job, std::optional<int64_t> attempt,
                                 Source source) {
  CO_TRY_ASSIGN(const int64_t number, ChooseAttempt(job.object, attempt));
  LogReader reader;
  reader.attempt_ = {job.object.ns(), job.object.uid(), number};
  if (source == Source::kDriver) {
    HistoryClient history(target);
    reader.size_ = (co_await history.FindLogTail(reader.attempt_, 0)).value_or(0);
  }
  if (reader.size_ > 0) {
    reader.history_ = target.In(target.ns(), Listener::Silent());
    if (number == CurrentAttempt(job.object)) ReportIncompleteLog(target, job.object);
    co_return reader;
  }

  std::string& text = reader.text_;
  const auto keep_end = [&](std::string_view bytes) {
    reader.size_ += std::ssize(bytes);
    text += bytes;
    if (text.size() > 2 * kKeptOfUnrecordedLog) text.erase(0, text.size() - kKeptOfUnrecordedLog);
    return true;
  };
  const auto read = source == Source::kWorkers ? ReadJobWorkerLogs : ReadJobLog;
  CO_TRY(co_await read(target, job, {.attempt = number}, keep_end));
  reader.start_ = reader.size_ - std::ssize(text);
  if (reader.start_ > 0) {
    target.listener().Notice(
        "history has no copy of this log, so only its end is here; `heliostat logs` prints it all");
  }
  co_return reader;
}

Async<std::string> LogReader::Read(int64_t offset) const {
  if (offset >= size_) co_return "";
  if (!history_) co_return text_.substr(offset - start_, kLogReaderPiece);
  HistoryClient history(*history_);
  CO_TRY_ASSIGN(const std::string piece, co_await history.ReadLog(attempt_, offset));
  if (piece.empty()) co_return Fail(Code::kNotFound, "the log has just expired from history");
  co_return piece.substr(0, size_ - offset);
}

Async<LogWindow> LogReader::ReadRange(int64_t start, int64_t end) const {
  LogWindow window{.start = std::clamp(start, start_, size_),
                   .end = std::clamp(end, start_, size_)};
  window.is_last = window.end == size_;
  while (window.start + std::ssize(window.lines) < window.end) {
    CO_TRY_ASSIGN(const std::string piece, co_await Read(window.start + std::ssize(window.lines)));
    window.lines += piece;
  }
  window.lines.resize(window.end - window.start);
  co_return window;
}

Async<LogWindow> LogReader::WindowFrom(int64_t start) const {
  start = std::max(start, start_);
  CO_TRY_ASSIGN(LogWindow window, co_await ReadRange(start, start + LogWindow::kMostBytes));
  EndAtLine(window);
  co_return window;
}

Async<LogWindow> LogReader::WindowBefore(std::optional<int64_t> end) const {
  const int64_t last = std::min(end.value_or(size_), size_);
  CO_TRY_ASSIGN(LogWindow window, co_await ReadRange(last - LogWindow::kMostBytes, last));
  if (window.is_last) EndAtLine(window);
  // The window before this one has the line that began earlier.
  if (const size_t partial = window.lines.find('\n') + 1;
      window.start > start_ && partial < window.lines.size()) {
    window.lines.erase(0, partial);
    window.start += static_cast<int64_t>(partial);
  }
  co_return window;
}

Async<std::vector<LogMatch>> LogReader::Search(std::string text, size_t most) const {
  LogScanner scanner(text, most, start_);
  for (int64_t offset = start_; !scanner.is_full();) {
    CO_TRY_ASSIGN(const std::string piece, co_await Read(offset));
    if (piece.empty()) break;
    scanner.Feed(piece);
    offset += std::ssize(piece);
  }
  scanner.EndLine();
  co_return scanner.matches();
}

}  // namespace heliostat
