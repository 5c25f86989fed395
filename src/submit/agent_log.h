#pragma once

#include <string>

#include "ray/job_log.h"
#include "submit/submit_options.h"

namespace heliostat {

// The agent on a driver's node serves its log as a plain file, many times faster than the dashboard
// relays it. Null unless `agent_address` is on the very host that we were told to talk to, so that
// the token goes nowhere new. `options` must outlive the result.
JobLog::Shortcut AgentShortcut(IoLoop& loop, const SubmitOptions& options,
                               const std::string& agent_address);

}  // namespace heliostat
