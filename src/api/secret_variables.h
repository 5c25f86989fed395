// Variables whose values history must not keep, and the web page must not show.
#pragma once

#include <string_view>

#include "api/core/object.h"
#include "base/json/json.h"
#include "base/text.h"

namespace heliostat {

inline constexpr std::string_view kSecretPlaceholder = "(not kept in history)";

// Whether the name marks the variable as secret, as HF_TOKEN does, or the value is a URL with
// credentials.
bool IsSecretVariable(std::string_view name, std::string_view value);

// Replaces the values of such variables in a RayJob with a placeholder: those in the containers'
// `env` and in the runtime env's `env_vars`, and Redis's password.
void RemoveSecretValues(Json& job);

// Returns a Ray object that may be shown to people. It has "***" for those values, also in Serve's
// config, for the credentials in any URL, and for the queries of a runtime env's URLs. The
// annotations that repeat its spec are removed.
Object WithSecretsMasked(const Object& object);

// Fills each placeholder from `variables`. Returns the names that `variables` lacks.
Strings RestoreSecretValues(Json& job, const StringMap& variables);

}  // namespace heliostat
