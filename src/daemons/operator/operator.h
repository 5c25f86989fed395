#pragma once

#include <string>

#include "backends/kube/api_connection.h"
#include "daemons/operator/options.h"

namespace heliostat {

// Leads when it can and stands by when it cannot, until SIGTERM or SIGINT.
// `flags` are resolved again whenever their config file changes. `own_ns` is its namespace.
Async<> RunOperator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& flags,
                    const std::string& own_ns);

// What it would change now, a line for each thing. It writes nothing.
Async<Strings> PreviewOperator(IoLoop& loop, ApiConnection& connection,
                               const OperatorOptions& options);

}  // namespace heliostat
