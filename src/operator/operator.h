#pragma once

#include <string>

#include "kube/api_connection.h"
#include "operator/options.h"

namespace heliostat {

// Leads when it can and stands by when it cannot, until SIGTERM or SIGINT.
Async<> RunOperator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& options);

// What it would change now, a line for each thing. It writes nothing.
Async<Strings> PreviewOperator(IoLoop& loop, ApiConnection& connection,
                               const OperatorOptions& options);

}  // namespace heliostat
