// Results and driver output go to standard output, and everything else to standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "base/json/json.h"
#include "client/listener.h"

namespace heliostat {

// To standard output, byte for byte. False once nobody reads it.
bool Print(std::string_view bytes);
// Whether that failed, and said so, for a cause other than a reader that had seen enough.
bool HasLostOutput();
// Once this signal has come, a reader that does not read is waited for one second in all, so that
// the event loop gets to handle the signal. The signal must have its handler already.
void StopWaitingForReadersOn(int signal_number);
// `format` is "json" or "yaml".
void PrintDocument(const Json& value, std::string_view format);
// In aligned columns.
void PrintTable(const std::vector<Strings>& rows);

// To standard error. What could steer a terminal is escaped, since much of it comes from pods.
void Tell(std::string_view text);

// One message of our own.
template <typename... Args>
void Say(fmt::format_string<Args...> format, Args&&... args) {
  Tell(Format("heliostat: {}\n", Format(format, std::forward<Args>(args)...)));
}

// Prints the notices and findings of the client library to standard error.
const Listener& Console();

// Whether standard error can show a line that is redrawn.
bool HasLiveLine();
// Replaces that line. Any other output removes it first.
void ShowLiveLine(std::string_view text);

// A `List` object.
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
