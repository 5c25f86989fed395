// The objects in a user's file.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/field.h"
#include "api/kind.h"
#include "base/error.h"
#include "base/yaml/reader.h"

namespace heliostat {

// Where an object was written.
class Origin {
 public:
  Origin() = default;
  Origin(std::string file, std::shared_ptr<const SourceMap> source)
      : file_(std::move(file)), source_(std::move(source)) {}

  // Returns the origin of an item, given that this object is a `List`.
  Origin OfItem(std::string index) const;

  const std::string& file() const { return file_; }
  Position Locate(const Problem& problem) const;
  // Returns text such as "job.yaml:12:7: spec.entrypont: unknown field".
  std::string Describe(const Problem& problem) const;

 private:
  std::string file_;
  std::shared_ptr<const SourceMap> source_;  // Null for an object that was made from flags.
  Strings prefix_;
};

struct Manifest {
  Kind kind = Kind::kRayJob;
  Json object;
  Origin origin;
};

struct Finding {
  std::string ToString() const { return origin.Describe(problem); }

  Origin origin;
  Problem problem;
};

struct ManifestSet {
  // Once there are this many errors, further objects are not read.
  static constexpr size_t kMostErrors = 1000;

  // Adds the objects in `text`, which is YAML or JSON. A `List` is replaced by its items.
  void Read(const std::string& file, std::string_view text);
  void Add(Json object, const Origin& origin);

  int64_t CountOf(Kind kind) const { return std::ranges::count(manifests, kind, &Manifest::kind); }
  // The set must have a manifest of that kind.
  Manifest& First(Kind kind) { return *std::ranges::find(manifests, kind, &Manifest::kind); }

  std::vector<Manifest> manifests;  // The valid objects of kManifestKinds.
  std::vector<Manifest> invalid;    // The objects of those kinds that have errors.
  std::vector<Finding> skipped;     // Objects of other kinds.
  std::vector<Finding> errors;
  bool has_skipped_ray_object = false;
  size_t most_objects = SIZE_MAX;  // A further object is an error, and is not validated.
};

}  // namespace heliostat
