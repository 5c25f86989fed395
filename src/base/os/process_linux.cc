#include <unistd.h>

#include "base/os/process.h"

namespace heliostat {

Path ThisProgram() { return "/proc/self/exe"; }

void CloseDescriptorsFrom(int first) { closefrom(first); }

}  // namespace heliostat
