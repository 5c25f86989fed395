#pragma once

#include <string>

#include "backends/kube/api_connection.h"
#include "daemons/operator/options.h"

namespace heliostat {

// Runs the operator, as leader or standby, until SIGTERM or SIGINT. `flags` are resolved again
// whenever their config file changes. `own_ns` is the operator's namespace.
Async<> RunOperator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& flags,
                    const std::string& own_ns);

// Returns a line for each change that the operator would make now, and writes nothing.
Async<Strings> PreviewOperator(IoLoop& loop, ApiConnection& connection, OperatorOptions options,
                               std::string own_ns);

}  // namespace heliostat
