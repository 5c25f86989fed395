#pragma once

#include "base/json/json.h"
#include "base/os/files.h"

namespace heliostat {

// Annotates a job with the commit that `folder` has checked out, and with whether the files in it
// differ from that commit. Removes both annotations if the folder is empty or in no repository.
void RecordGitState(Json& job, const Path& folder);

}  // namespace heliostat
