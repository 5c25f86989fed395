#pragma once

#include <string>
#include <vector>

#include "client/target.h"

namespace heliostat {

struct ObjectEvent {
  Time at;  // The last time that it happened.
  bool is_warning = false;
  std::string about;  // The name of the object.
  std::string reason;
  std::string message;
};

// Lists the events about these objects, the newest first. The objects must share a namespace.
Async<std::vector<ObjectEvent>> ListEventsAbout(Target& target, Objects objects);

}  // namespace heliostat
