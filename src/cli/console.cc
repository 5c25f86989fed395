#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/files.h"
#include "base/json_text.h"
#include "base/yaml_writer.h"

namespace heliostat {
namespace {

bool live_line_is_shown = false;
bool has_lost_output = false;

void ClearLiveLine() {
  if (std::exchange(live_line_is_shown, false)) std::ignore = WriteAll(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace

bool Print(std::string_view bytes) {
  if (!bytes.empty()) ClearLiveLine();
  const Result<> written = WriteAll(STDOUT_FILENO, bytes);
  if (!written && errno != EPIPE && !std::exchange(has_lost_output, true))
    Say("standard output: {}", written.error().message);
  return written.has_value();
}

bool HasLostOutput() { return has_lost_output; }

void PrintDocument(const Json& value, std::string_view format) {
  Print(format == "json" ? Format("{}\n", Trim(WriteIndentedJson(value))) : WriteYaml(value));
}

void PrintTable(const std::vector<Strings>& rows) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string cell = row[column].empty() ? "-" : row[column];
      text += column + 1 == row.size() ? cell + "\n" : Format("{:<{}}   ", cell, widths[column]);
    }
  }
  Print(EscapeControls(text));
}

void Tell(std::string_view text) {
  ClearLiveLine();
  std::ignore = WriteAll(STDERR_FILENO, EscapeControls(text));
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
  std::ignore = WriteAll(
      STDERR_FILENO, Format("\r{}\x1b[K", ToValidUtf8(EscapeControls(text).substr(0, width - 1))));
  live_line_is_shown = true;
}

Json ListOf(JsonArray items) {
  return JsonObject{{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items)}};
}

}  // namespace heliostat
