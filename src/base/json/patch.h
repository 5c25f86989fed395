// JSON patches (RFC 6902): a list of add, remove, replace, move, copy and test operations.
#pragma once

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// The Kubernetes API server has the same limit.
inline constexpr size_t kMaxPatchOperations = 10'000;
// The limit on the total JSON text that one patch's `copy` operations may duplicate.
inline constexpr size_t kMaxCopiedBytes = size_t{1} << 20U;

// Applies every operation, or fails with kInvalid and leaves `target` as it was. Refuses to nest
// past kMaxNesting. As in Kubernetes, `replace` adds a key that is missing from an existing object.
Result<> ApplyJsonPatch(Json& target, JsonView patch);

}  // namespace heliostat
