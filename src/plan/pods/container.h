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
// Unless the container has one of that name.
void AddDefaultVariable(Json& container, Json variable);

// Text that survives the kubelet's expansion of $(NAME) in a command or a variable.
std::string EscapeExpansion(std::string_view text);

void SetShellCommand(Json& container, std::string_view script, bool login_shell = false);
// Whether a shell runs the container's one argument as a script.
bool IsShellCommand(JsonView container);
Json CpuAndMemory(std::string_view cpu, std::string_view memory);
// The same requests and limits.
Json FixedResources(std::string_view cpu, std::string_view memory);
// Copies those of the space-separated `fields` that `from` has.
void CopyFields(Json& to, JsonView from, std::string_view fields);

// Does nothing if something is mounted at `path` already.
void MountEmptyDir(Json& pod_spec, Json& container, std::string_view volume, std::string_view path,
                   JsonObject options = {});

}  // namespace heliostat
