#include "backends/local/loopback/translation.h"

#include <cctype>

namespace heliostat {
namespace {

bool IsNameCharacter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || c == '-' || byte > 127;
}

bool PathMayFollow(std::string_view before) {
  const size_t last = before.find_last_not_of("\"'\\");
  return last == std::string_view::npos ||
         std::string_view(" \t\n=:,;([{<>|&").contains(before[last]) || before.ends_with("file://");
}

bool MatchesAt(std::string_view text, size_t at, std::string_view key) {
  if (key.empty() || !text.substr(at).starts_with(key)) return false;
  if (at + key.size() < text.size() && IsNameCharacter(text[at + key.size()])) return false;
  if (key.starts_with('/')) return PathMayFollow(text.substr(0, at));
  return at == 0 || !IsNameCharacter(text[at - 1]);
}

bool NamesRay(std::string_view program) { return program == "ray" || program.ends_with("/ray"); }

std::string ScriptWithoutRayStop(std::string script) {
  for (size_t stop = script.find("stop"); stop != std::string::npos;
       stop = script.find("stop", stop + 1)) {
    const size_t end = stop == 0 ? std::string::npos : script.find_last_not_of(" \t", stop - 1);
    if (end == std::string::npos || end + 1 == stop || !MatchesAt(script, stop, "stop")) continue;
    const size_t start = script.find_last_of(" \t\n;&|(`\"'", end) + 1;
    if (!NamesRay(std::string_view(script).substr(start, end + 1 - start))) continue;
    script.replace(start, stop + 4 - start, "true");
    stop = start;
  }
  return script;
}

}  // namespace

std::string Translate(std::string_view text, const StringMap& replacements) {
  std::string translated;
  for (size_t at = 0; at < text.size();) {
    const StringMap::value_type* longest = nullptr;
    // A key sorts after its prefixes, so the last match is the longest.
    for (const auto& entry : replacements) {
      if (MatchesAt(text, at, entry.first)) longest = &entry;
    }
    translated += longest != nullptr ? longest->second : text.substr(at, 1);
    at += longest != nullptr ? longest->first.size() : 1;
  }
  return translated;
}

Strings WithoutRayStop(Strings command) {
  for (size_t word = 0; word < command.size(); ++word) {
    if (word > 0 && command[word] == "stop" && NamesRay(command[word - 1]))
      command[word - 1] = "true";
    command[word] = ScriptWithoutRayStop(std::move(command[word]));
  }
  return command;
}

}  // namespace heliostat
