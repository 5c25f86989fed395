#include "cli/output/console.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <map>

#include <climits>

#include "base/json/text.h"
#include "base/os/files.h"
#include "base/yaml/writer.h"

namespace heliostat {
namespace {

bool live_line_is_shown = false;
bool has_lost_output = false;

volatile std::sig_atomic_t is_interrupted = 0;

// Writes in pieces that cannot block, so that an interrupt is noticed even if the pipe is full.
// Fails with kExpired if the pipe stays full after an interrupt.
Result<> WriteAndWait(int fd, std::string_view bytes) {
  constexpr int kPollMs = 100;
  constexpr int kMostPollsAfterInterrupt = 10;
  static std::map<int, int> polls_after_interrupt;
  int& polls = polls_after_interrupt[fd];
  while (!bytes.empty()) {
    pollfd writable{.fd = fd, .events = POLLOUT};
    const bool may_wait = polls < kMostPollsAfterInterrupt;
    if (poll(&writable, 1, may_wait ? kPollMs : 0) > 0) {
      const std::string_view piece = bytes.substr(0, PIPE_BUF);
      TRY(WriteAll(fd, piece));
      bytes.remove_prefix(piece.size());
    } else if (!may_wait) {
      return Fail(Code::kExpired, "nothing is reading the output, so the rest is dropped");
    } else {
      polls += is_interrupted;
    }
  }
  return {};
}

// What each reader has yet to take, by file descriptor, while a BackgroundOutput exists.
std::optional<std::map<int, std::string>> backlogs;

Result<> WriteWithoutWaiting(int fd, std::string_view bytes) {
  constexpr size_t kMostBytesBehind = 16 << 20;
  constexpr std::string_view kGap =
      "heliostat: some output was dropped here, since nothing was reading it\n";
  std::string& backlog = (*backlogs)[fd];
  if (backlog.size() < kMostBytesBehind) {
    backlog += bytes;
  } else if (!bytes.empty() && !backlog.ends_with(kGap)) {
    backlog += kGap;
  }
  size_t sent = 0;
  Result<> written;
  pollfd writable{.fd = fd, .events = POLLOUT};
  for (; written && sent < backlog.size() && poll(&writable, 1, 0) > 0; sent += PIPE_BUF)
    written = WriteAll(fd, std::string_view(backlog).substr(sent, PIPE_BUF));
  backlog.erase(0, written ? sent : std::string::npos);
  return written;
}

Result<> WriteToReader(int fd, std::string_view bytes) {
  return backlogs ? WriteWithoutWaiting(fd, bytes) : WriteAndWait(fd, bytes);
}

void ClearLiveLine() {
  if (std::exchange(live_line_is_shown, false))
    std::ignore = WriteToReader(STDERR_FILENO, "\r\x1b[K");
}

void TellFindings(const ManifestSet& set, const std::vector<Finding>& warnings) {
  const auto tell = [](const Finding& finding, std::string_view severity) {
    const std::string_view rule = finding.problem.rule;
    Tell(Format("{}{}\n", finding.ToString(),
                rule.empty() ? "" : Format(" [{}: {}]", severity, rule)));
  };
  for (const Finding& finding : set.skipped) tell(finding, "note");
  for (const Finding& finding : warnings) tell(finding, "warning");
  for (const Finding& finding : set.errors) tell(finding, "error");
}

}  // namespace

bool Print(std::string_view bytes) {
  if (!bytes.empty()) ClearLiveLine();
  const Result<> written = WriteToReader(STDOUT_FILENO, bytes);
  const bool reader_has_left = !written && !FailedWith(written, Code::kExpired) && errno == EPIPE;
  if (!written && !reader_has_left && !std::exchange(has_lost_output, true))
    Say("standard output: {}", written.error().message);
  return written.has_value();
}

bool HasLostOutput() { return has_lost_output; }

void StopWaitingForReadersOn(int signal_number) {
  static std::map<int, void (*)(int)> handlers;
  struct sigaction action{};
  sigaction(signal_number, nullptr, &action);
  handlers[signal_number] = std::exchange(action.sa_handler, [](int caught) {
    is_interrupted = 1;
    handlers.at(caught)(caught);
  });
  sigaction(signal_number, &action, nullptr);
}

BackgroundOutput::BackgroundOutput(EventLoop& loop) {
  backlogs.emplace();
  tasks_.Spawn(CatchUp(loop));
}

BackgroundOutput::~BackgroundOutput() {
  for (const auto& [fd, backlog] : *backlogs) std::ignore = WriteAndWait(fd, backlog);
  backlogs.reset();
}

Task<> BackgroundOutput::CatchUp(EventLoop& loop) {
  while (true) {
    co_await loop.Sleep(50ms);
    for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) std::ignore = WriteWithoutWaiting(fd, "");
  }
}

void PrintDocument(const Json& value, std::string_view format) {
  Print(format == "json" ? Format("{}\n", Trim(WriteIndentedJson(value))) : WriteYaml(value));
}

void ListPrinter::Add(const Json& item) {
  const bool is_first = !std::exchange(has_items_, true);
  if (format_ != "json") {
    // After a text that ends in blank lines, the writer marks the end of its document.
    std::string text = WriteYaml(JsonArray(1, item));
    if (text.ends_with("\n...\n")) text.resize(text.size() - 4);
    Print((is_first ? "apiVersion: v1\nkind: List\nitems:\n" : "") + text);
    return;
  }
  const std::string start = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [";
  Print(Format("{}\n    {}", is_first ? start : ",",
               Join(Split(Trim(WriteIndentedJson(item)), '\n'), "\n    ")));
}

void ListPrinter::Finish() {
  if (!has_items_) {
    PrintDocument(ListOf({}), format_);
  } else if (format_ == "json") {
    Print("\n  ]\n}\n");
  }
}

void PrintTable(const std::vector<Strings>& rows) { Print(EscapeControls(FormatTable(rows))); }

void Tell(std::string_view text) {
  ClearLiveLine();
  std::ignore = WriteToReader(STDERR_FILENO, EscapeControls(PlainText(text)));
}

const Listener& Console() {
  static const Listener kConsole{[](const std::string& sentence) { Say("{}", sentence); },
                                 TellFindings};
  return kConsole;
}

bool HasLiveLine() { return isatty(STDERR_FILENO) == 1 && GetEnv("TERM") != "dumb"; }

void ShowLiveLine(std::string_view text) {
  if (text.empty()) {
    ClearLiveLine();
    return;
  }
  winsize size{};
  const size_t width =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
  std::ignore = WriteToReader(
      STDERR_FILENO, Format("\r{}\x1b[K", ToValidUtf8(EscapeControls(text).substr(0, width - 1))));
  live_line_is_shown = true;
}

Json ListOf(JsonArray items) {
  return JsonObject{{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items)}};
}

}  // namespace heliostat
