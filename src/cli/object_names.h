// How a command line names objects, as kubectl does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/kind.h"
#include "base/error.h"
#include "base/text.h"

namespace heliostat {

struct ObjectNames {
  // Takes "KIND NAME...", "KIND/NAME...", or with a `default_kind`, bare names. A job's name may be
  // the id of a run, which needs no kind.
  static Result<ObjectNames> Parse(const Strings& words,
                                   std::optional<Kind> default_kind = std::nullopt);
  // Parses the name of exactly one object. A bare name has the first of `kinds`.
  static Result<ObjectNames> ParseOne(const Strings& words, const std::vector<Kind>& kinds);

  const std::string& name() const { return names.front(); }

  Kind kind = Kind::kRayJob;
  Strings names;
};

// Returns a word such as "job", "cluster" or "pod".
std::string NounFor(Kind kind);

}  // namespace heliostat
