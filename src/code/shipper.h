#pragma once

#include <functional>
#include <string>

#include "base/json/json.h"
#include "code/blob_store.h"
#include "code/shipment.h"

namespace heliostat {

// Returns the local paths in a runtime env's `working_dir` and `py_modules`.
Strings LocalPathsIn(JsonView runtime_env);

// Replaces the names of pip, uv and conda files with their contents, as Ray's own client does.
Result<> InlinePackageFiles(Json& runtime_env);

// Snapshots each local path, and uploads the packs that `blobs` lacks. The packages are returned,
// not uploaded. `say` receives each warning and a summary of each tree. With `collects_outputs`,
// heliostat_outputs.py is added to the working dir.
Async<Shipment> Ship(JsonView runtime_env, BlobStore& blobs, bool collects_outputs,
                     std::function<void(const std::string&)> say);

}  // namespace heliostat
