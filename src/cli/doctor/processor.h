// Which processor a program was built for, and whether that is this machine's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/os/files.h"
#include "base/text.h"
#include "cli/doctor/checks.h"

namespace heliostat {

// Returns the processors that an ELF or Mach-O header names, or none for another kind of file.
Strings ProcessorsOf(std::string_view header);

// Returns the hardware's processor, even if this program is being emulated.
std::string MachineProcessor();

struct NativeFile {
  static NativeFile Read(const Path& path);

  std::string name;
  Strings processors;
};

CheckResult JudgeProcessors(const std::string& machine, const NativeFile& python,
                            const std::vector<NativeFile>& ray);

}  // namespace heliostat
