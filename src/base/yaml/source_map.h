#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heliostat {

// Lines and columns count from 1.
struct Position {
  int line = 1;
  int column = 1;
};

// Records where each value of a document was written, in 16 bytes per value.
class SourceMap {
 public:
  SourceMap() : SourceMap(Position()) {}
  explicit SourceMap(Position start) : entries_{{.position = start}} {}

  // Adds a field or an item of the innermost value that is open. Pass the result to Close once its
  // own fields or items have been added.
  size_t Open(std::string_view step, Position position);
  void Close(size_t opened);

  // Returns the position of the field or item at `path`, or else of its nearest ancestor. A list
  // index in `path` is written in decimal.
  Position Locate(std::span<const std::string> path) const;

  // Notes that the open value is a literal block (`|`), whose text begins at `start`.
  void MarkLiteralBlock(Position start);
  // Translates a position in the text of the literal block at or above `path`. Returns what Locate
  // does if the value is written in another style.
  Position LocateInBlock(std::span<const std::string> path, Position within) const;

 private:
  struct Entry {
    uint32_t step_hash = 0;
    uint32_t end = 0;  // The index of the first entry that is not inside this one.
    Position position;
  };

  size_t Find(std::span<const std::string> path) const;

  std::vector<Entry> entries_;  // In the order of the text. The first is the whole document.
};

}  // namespace heliostat
