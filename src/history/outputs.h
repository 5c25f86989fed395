// An attempt's outputs are the files that it created or changed in its shipped folder.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/json/json.h"

namespace heliostat {

struct OutputFile {
  bool operator==(const OutputFile&) const = default;

  int64_t bytes = 0;
  int64_t changed_ns = 0;  // The file's ctime, which identifies a version of the file.
  int64_t mode = 0;
  std::string link;      // The target, if it is a symbolic link.
  bool is_kept = false;  // History has a copy.
};

// The outputs on one Ray node. Each node has its own copy of the shipped folder.
struct NodeOutputs {
  bool operator==(const NodeOutputs&) const = default;

  // docs/internals/formats.md gives this form. A node lists its files in the same form.
  static NodeOutputs FromJson(JsonView stored);
  Json ToJson() const;

  int64_t KeptBytes() const;
  // Whether the node has files that history lacks.
  bool HasUnkeptFiles() const;

  std::string id;  // A container that restarts is a new node in the same pod.
  std::string pod;
  std::string folder;                       // The shipped folder's path in that pod.
  Time since;                               // The driver's node is the earliest.
  bool is_final = false;                    // The files were listed after the driver ended.
  bool has_more = false;                    // The listing in `files` is truncated.
  std::map<std::string, OutputFile> files;  // By path, which need not be UTF-8.
};

// The driver's node comes first.
using Outputs = std::vector<NodeOutputs>;

// Describes the files that history lacks and a pod may still have, as in "model.bin (12 GiB) in pod
// x-head-abcde". Returns "" if there are none.
std::string DescribeUnkeptFiles(const Outputs& outputs);

}  // namespace heliostat
