// Each spec that a RayService has had is kept in a Secret, since it may hold secret variables.

#pragma once

#include "plan/service/context.h"

namespace heliostat {

// The key under which a revision's Secret holds the result of RevisionOf, as JSON.
inline constexpr std::string_view kRevisionKey = "spec.json";

// Returns the fields of the service's spec that make up a revision.
Json RevisionOf(const Object& service);
std::string RevisionHash(const Object& service);

int64_t RevisionNumber(const Object& secret);
// Returns the service's own revisions among `secrets`, the oldest first.
Objects RevisionsAmong(Objects secrets, const Object& service);
// Returns the newest revision that has served and differs from the service's spec, if there is one.
Object LastServedRevision(const Objects& revisions, const Object& service);

// Stores the spec if it is new, marks it if it `has_served`, and deletes the oldest revisions.
void RecordRevision(ServiceContext& context, bool has_served);

}  // namespace heliostat
