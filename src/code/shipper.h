#pragma once

#include <functional>
#include <string>

#include "base/json/json.h"
#include "code/blob_store.h"
#include "code/shipment.h"

namespace heliostat {

// Those among a runtime env's `working_dir` and `py_modules`.
Strings LocalPathsIn(JsonView runtime_env);

// Ray's client reads the package lists that a runtime env names, on the user's machine.
Result<> InlinePackageFiles(Json& runtime_env);

// Takes a snapshot of each local path, and sends `blobs` the packs that it lacks. The packages stay
// in the result. `say` gets each warning, and a line about each tree. With `collects_outputs`, the
// working dir also gets the program that offers the job's outputs for copying.
Async<Shipment> Ship(JsonView runtime_env, BlobStore& blobs, bool collects_outputs,
                     std::function<void(const std::string&)> say);

}  // namespace heliostat
