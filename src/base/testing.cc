#include "base/testing.h"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "base/yaml/reader.h"

namespace heliostat {

Json FromYaml(std::string_view text) {
  auto documents = ReadYaml(text);
  if (!documents || documents->size() != 1) CheckFailed(Format("one document: {}", text).c_str());
  return std::move(documents->front().value);
}

std::string Repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::string OutcomeOf(const Error& error) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"Invalid", "NotFound", "AlreadyExists", "Conflict",
                                       "Expired", "Denied", "Unavailable", "Internal"});
  return Format("{}: {}", kNames.at(std::to_underlying(error.code)), error.message);
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "heliostat-test-XXXXXX";
  CHECK(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

ScratchFolder::~ScratchFolder() { std::ignore = RemoveTree(path_); }

}  // namespace heliostat
