#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "api/resource_usage.h"

namespace heliostat {

// What the pods of an attempt have used. Its size is bounded, however long the attempt runs.
// docs/internals/formats.md gives its stored form.
struct UsageSeries {
  static constexpr size_t kMostPoints = 240;

  // The sum over all pods. Of several samples, it has the mean CPU and GPU and the most memory.
  struct Point {
    Time at;
    int64_t samples = 1;
    ResourceUsage used;
  };
  // The most that any one pod of a group has used, and has had.
  struct Peaks {
    ResourceUsage used;
    ResourceUsage capacity;
  };

  static UsageSeries FromJson(JsonView stored);
  Json ToJson() const;

  void Add(Time at, const std::vector<PodUsage>& pods);

  std::vector<Point> points;
  std::map<std::string, Peaks> groups;
  Time end;  // The time of the last sample.
};

}  // namespace heliostat
