#pragma once

#include "backends/local/supervisor/container_process.h"

namespace heliostat {

// Carries out the `exec`, `httpGet`, `tcpSocket`, `grpc` or `sleep` of a probe or a lifecycle hook.
// It has no time limit.
Async<> RunHandler(JsonView handler, PodContext& pod, const ContainerRecipe& container,
                   ContainerProcess& process);

}  // namespace heliostat
