// Reads the details that Ray's Serve API returns, and builds the job that drains its proxies.

#pragma once

#include <optional>

#include "base/json/json.h"

namespace heliostat {

// Returns the config that Serve's details show, with the applications by name.
Json CopyOfServeConfig(JsonView details);
// Whether Serve's details show the applications and the capacity that `config` asks for.
bool HoldsServeConfig(JsonView details, JsonView config);

// Returns the request that submits heliostat_drain.py, which describes `until`.
Json DrainSubmission(const std::string& job_id, std::optional<Time> until);

// Returns the names of the files to which a replica in Serve's details writes its two streams.
Strings ReplicaLogNames(JsonView replica);

}  // namespace heliostat
