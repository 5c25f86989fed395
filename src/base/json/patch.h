// JSON patches (RFC 6902): a list of add, remove, replace, move, copy and test operations.
#pragma once

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// As many as Kubernetes takes.
inline constexpr size_t kMaxPatchOperations = 10'000;
// How much JSON text the `copy` operations of one patch may duplicate between them.
inline constexpr size_t kMaxCopiedBytes = size_t{1} << 20U;

// Applies every operation, or fails with kInvalid and leaves `target` as it was. Refuses to nest
// past kMaxNesting. As in Kubernetes, `replace` adds a key that is missing from an existing object.
Result<> ApplyJsonPatch(Json& target, JsonView patch);

}  // namespace heliostat
