#pragma once

#include "api/core/object.h"

namespace heliostat {

// Returns the little that a list shows of an object of one of Ray's kinds: its identity and labels
// under `metadata`, its `state`, a `message` that says what it waits for or what went wrong, the
// `actions` that it allows now, and some fields that depend on the kind. It has no secret values.
Object SummaryOf(Kind kind, const Object& object);

// Converts the summary of a job to that of one which only history remembers.
Object SummaryOfDeleted(const Object& summary);

}  // namespace heliostat
