// Which processor a program was built for, and whether that is this machine's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/os/files.h"
#include "base/text.h"
#include "cli/doctor/checks.h"

namespace heliostat {

// From the start of an ELF or Mach-O file. A fat one has several, and any other file none.
Strings ProcessorsOf(std::string_view header);

// The hardware's, even if this program is itself being emulated.
std::string MachineProcessor();

struct NativeFile {
  static NativeFile Read(const Path& path);

  std::string name;
  Strings processors;
};

Checkup JudgeProcessors(const std::string& machine, const NativeFile& python,
                        const std::vector<NativeFile>& ray);

}  // namespace heliostat
