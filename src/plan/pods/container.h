// Edits to a container in a pod template.
#pragma once

#include <string>
#include <string_view>

#include "base/json/json.h"

namespace heliostat {

Json& FirstContainer(Json& pod_spec);
void Append(Json& object, std::string_view list, Json item);
void AppendAll(Json& object, std::string_view list, JsonView items);

Json Variable(std::string_view name, std::string_view value);
Json VariableFromField(std::string_view name, std::string_view field_path);
Json VariableFromLabel(std::string_view name, std::string_view label);
bool HasVariable(JsonView container, std::string_view name);
void AddVariable(Json& container, Json variable);
// Adds the variable unless the container already has one with that name.
void AddDefaultVariable(Json& container, Json variable);

// Escapes `text` against the kubelet's expansion of $(NAME) in commands and variables.
std::string EscapeExpansion(std::string_view text);

void SetShellCommand(Json& container, std::string_view script, bool login_shell = false);
// Whether a shell runs the container's one argument as a script.
bool IsShellCommand(JsonView container);
// Inserts `text` into the container's script, before the generated `ray_start` that ends it.
// Returns false if the container runs a command of its own instead.
bool PutBeforeRayStart(Json& container, std::string_view ray_start, std::string_view text);
Json CpuAndMemory(std::string_view cpu, std::string_view memory);
// Returns `resources` whose requests equal their limits.
Json FixedResources(std::string_view cpu, std::string_view memory);
// Copies those of the space-separated `fields` that `from` has.
void CopyFields(Json& to, JsonView from, std::string_view fields);

// These two do nothing if something is mounted at `path` already.
void MountReadOnly(Json& container, std::string_view volume, std::string_view path);
void MountEmptyDir(Json& pod_spec, Json& container, std::string_view volume, std::string_view path,
                   JsonObject options = {});

// Stores `text` in the annotation `key` of `pod`, and shows it as `file` in a downwardAPI `volume`.
void AddFileFromAnnotation(Json& pod, Json& volume, std::string_view file, std::string_view key,
                           std::string_view text);

// Mounts the Ray container's /tmp/ray in `sidecar` too. It is an emptyDir unless the user mounts
// it.
void ShareRayLogs(Json& pod_spec, Json& sidecar);

// An `env` entry would override the user's value from `envFrom`. So if the container has `envFrom`,
// the default is set in its shell script instead, or not at all if it has no script. `also_unless`
// is shell text, and the script leaves the variable alone if that is not empty.
void SetUnlessGiven(Json& container, std::string_view name, std::string_view value,
                    std::string_view also_unless = "");

}  // namespace heliostat
