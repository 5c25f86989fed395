#pragma once

#include <set>
#include <string>
#include <utility>

#include "engine/cache.h"
#include "plan/plan.h"

namespace heliostat {

// An object by its kind and name, or with no name all the pods of the planned object's cluster.
using LiveRead = std::pair<Kind, std::string>;

// A cache may be any distance behind, which harms no plan that a later one can put right. These
// are what the others rest on, and so must be read afresh first.
std::set<LiveRead> LiveReadsOf(Kind kind, const Object& self, const Plan& plan, const Cache& cache);

// Whether a job's plan declares that nothing of its attempt is left.
bool ClosesAttempt(const Object& job, const Plan& plan);

}  // namespace heliostat
