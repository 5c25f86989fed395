// Results and driver output go to standard output, and everything else to standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "base/format.h"
#include "base/json/json.h"
#include "client/listener.h"

namespace heliostat {

// Writes to standard output, byte for byte. Returns false if the write fails.
bool Print(std::string_view bytes);
// Whether Print has failed for a cause other than a closed pipe.
bool HasLostOutput();
// After this signal, writes to a full pipe block for at most one second in all, so that the event
// loop gets to handle the signal. The signal's handler must be installed already.
void StopWaitingForReadersOn(int signal_number);

// While this exists, no write waits for its reader, so a pager or a paused terminal cannot hold up
// the event loop. Up to 16 MiB are kept for the reader, and a line marks what is left out.
class BackgroundOutput {
 public:
  explicit BackgroundOutput(EventLoop& loop);
  BackgroundOutput(const BackgroundOutput&) = delete;
  BackgroundOutput& operator=(const BackgroundOutput&) = delete;
  ~BackgroundOutput();

 private:
  static Task<> CatchUp(EventLoop& loop);

  TaskGroup tasks_;
};

// `format` is "json" or "yaml".
void PrintDocument(const Json& value, std::string_view format);
void PrintTable(const std::vector<Strings>& rows);

// Writes to standard error. Control characters are escaped, since much of the text is from pods.
void Tell(std::string_view text);

// Writes one line to standard error, after "heliostat: ".
template <typename... Args>
void Say(fmt::format_string<Args...> format, Args&&... args) {
  Tell(Format("heliostat: {}\n", Format(format, std::forward<Args>(args)...)));
}

// Prints the notices and findings of the client library to standard error.
const Listener& Console();

// Whether standard error can show a line that is redrawn.
bool HasLiveLine();
// Replaces the redrawn line. Any other output erases the line first.
void ShowLiveLine(std::string_view text);

// Wraps `items` in a Kubernetes `List`.
Json ListOf(JsonArray items);

// Prints what PrintDocument would for a `List`, and holds one item at a time.
class ListPrinter {
 public:
  explicit ListPrinter(std::string format) : format_(std::move(format)) {}

  void Add(const Json& item);
  void Finish();

 private:
  std::string format_;
  bool has_items_ = false;
};

}  // namespace heliostat
