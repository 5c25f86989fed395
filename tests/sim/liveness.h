#pragma once

#include "sim/referee.h"

namespace heliostat::sim {

// For a run that has come to rest: the job has ended or says what it waits for, the clusters are as
// their specs say, and nothing has leaked.
void JudgeRest(Stage& stage, const Referee& referee);

}  // namespace heliostat::sim
