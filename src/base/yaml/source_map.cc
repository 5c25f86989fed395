#include "base/yaml/source_map.h"

#include <functional>

namespace heliostat {
namespace {

constexpr std::string_view kBlockStep = "|";

// A hash collision is harmless: at worst, a message points at the wrong line.
uint32_t HashOfStep(std::string_view step) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(step));
}

}  // namespace

size_t SourceMap::Open(std::string_view step, Position position) {
  entries_.push_back({.step_hash = HashOfStep(step), .position = position});
  return entries_.size() - 1;
}

void SourceMap::Close(size_t opened) {
  entries_[opened].end = static_cast<uint32_t>(entries_.size());
}

void SourceMap::MarkLiteralBlock(Position start) { Close(Open(kBlockStep, start)); }

Position SourceMap::Locate(std::span<const std::string> path) const {
  return entries_[Find(path)].position;
}

Position SourceMap::LocateInBlock(std::span<const std::string> path, Position within) const {
  const size_t found = Find(path);
  if (found + 2 != entries_[found].end || entries_[found + 1].step_hash != HashOfStep(kBlockStep))
    return entries_[found].position;
  const Position start = entries_[found + 1].position;
  return {start.line + within.line - 1, start.column + within.column - 1};
}

size_t SourceMap::Find(std::span<const std::string> path) const {
  size_t found = 0;
  for (const std::string& step : path) {
    const size_t end = found == 0 ? entries_.size() : entries_[found].end;
    const uint32_t hash = HashOfStep(step);
    size_t child = found + 1;
    while (child < end && entries_[child].step_hash != hash) child = entries_[child].end;
    if (child >= end) break;
    found = child;
  }
  return found;
}

}  // namespace heliostat
