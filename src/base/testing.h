// Helpers for the tests of every folder.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json/json.h"
#include "base/os/files.h"
#include "base/time.h"

namespace heliostat {

// How long a test waits for real input or output. Only a test that hangs should reach this limit.
inline constexpr Duration kTestTimeout = 60s;

// Parses `text`, which must be exactly one valid YAML document.
Json FromYaml(std::string_view text);

std::string Repeated(std::string_view text, size_t count);

// "ok", or the code and the message: "NotFound: Pod \"a\" not found".
std::string OutcomeOf(const Error& error);
template <typename T>
std::string OutcomeOf(const Result<T>& result) {
  return result ? "ok" : OutcomeOf(result.error());
}

// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace heliostat
