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

 private:
  struct Entry {
    uint32_t step_hash = 0;
    uint32_t end = 0;  // The index of the first entry that is not inside this one.
    Position position;
  };

  std::vector<Entry> entries_;  // In the order of the text. The first is the whole document.
};

}  // namespace heliostat
