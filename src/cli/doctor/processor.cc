#include "cli/doctor/processor.h"

#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "base/os/process.h"

namespace heliostat {
namespace {

constexpr size_t kHeaderSize = 4096;
// A Java class has the magic number of a fat Mach-O file, followed by a version of at least 45.
constexpr uint32_t kMostSlices = 44;

struct Processor {
  std::string_view name;
  uint32_t elf = 0;
  uint32_t mach = 0;
  std::string_view aliases;  // The names that uname gives this processor.
};

constexpr auto kProcessors = std::to_array<Processor>({
    {"x86_64", 62, 0x01000007, "amd64"},
    {"arm64", 183, 0x0100000c, "aarch64 armv8l"},
    {"x86", 3, 7, "i386 i486 i586 i686"},
    {"arm", 40, 12, "armv6l armv7l"},
    {"ppc64", 21, 0x01000012, "ppc64le"},
    {"s390x", 22},
    {"riscv64", 243},
    {"loongarch64", 258},
});

// Returns zero if the header is too short.
uint32_t NumberAt(std::string_view header, size_t offset, size_t size, bool big_endian) {
  if (offset + size > header.size()) return 0;
  uint32_t number = 0;
  for (size_t i = 0; i < size; ++i)
    number = number << 8 | static_cast<uint8_t>(header[offset + (big_endian ? i : size - 1 - i)]);
  return number;
}

void AddProcessor(Strings& names, uint32_t Processor::* format, uint32_t number) {
  if (number == 0) return;
  const auto* known = std::ranges::find(kProcessors, number, format);
  names.push_back(known == kProcessors.end() ? Format("processor {}", number)
                                             : std::string(known->name));
}

std::string UsualName(std::string_view name) {
  for (const Processor& processor : kProcessors) {
    if (std::ranges::count(Words(processor.aliases), name) > 0) return std::string(processor.name);
  }
  return std::string(name);
}

}  // namespace

Strings ProcessorsOf(std::string_view header) {
  Strings names;
  const uint32_t magic = NumberAt(header, 0, 4, true);
  if (magic == 0x7f454c46) {
    const bool big_endian = NumberAt(header, 5, 1, true) == 2;
    AddProcessor(names, &Processor::elf, NumberAt(header, 18, 2, big_endian));
  } else if (magic == 0xcefaedfe || magic == 0xcffaedfe) {
    AddProcessor(names, &Processor::mach, NumberAt(header, 4, 4, false));
  } else if (magic == 0xcafebabe || magic == 0xcafebabf) {
    const size_t entry_size = magic == 0xcafebabe ? 20 : 32;
    const uint32_t count = NumberAt(header, 4, 4, true);
    if (count > kMostSlices) return {};
    for (size_t slice = 0; slice < count; ++slice)
      AddProcessor(names, &Processor::mach, NumberAt(header, 8 + slice * entry_size, 4, true));
  }
  return names;
}

std::string MachineProcessor() {
  // Emulators answer uname with the processor that they imitate, so it is asked last.
  utsname system{};
  uname(&system);
  if (std::string_view(system.sysname) == "Darwin") {
    const Result<std::string> is_arm =
        RunForOutput({.argv = {"/usr/sbin/sysctl", "-n", "hw.optional.arm64"}});
    if (Trim(is_arm.value_or("")) == "1") return "arm64";
  }
  if (const auto kernel = ReadFile("/proc/sys/kernel/arch")) return UsualName(Trim(*kernel));
  // This detects Rosetta in a Linux virtual machine.
  if (ReadFile("/proc/cpuinfo", kHeaderSize).value_or("").contains("VirtualApple")) return "arm64";
  return UsualName(system.machine);
}

NativeFile NativeFile::Read(const Path& path) {
  return {path.filename(), ProcessorsOf(ReadFile(path, kHeaderSize).value_or(""))};
}

CheckResult JudgeProcessors(const std::string& machine, const NativeFile& python,
                            const std::vector<NativeFile>& ray) {
  Strings native;
  Strings foreign;
  const auto sort = [&](const NativeFile& file) {
    if (file.processors.empty()) return;
    if (std::ranges::count(file.processors, machine) > 0) {
      native.push_back(file.name);
    } else {
      foreign.push_back(Format("{} is for {}", file.name, Join(file.processors, " and ")));
    }
  };
  sort(python);
  const bool python_is_foreign = !foreign.empty();
  std::ranges::for_each(ray, sort);

  if (!foreign.empty()) {
    return {"processor", Health::kProblem,
            Format("this machine is {}, but {}", machine, Join(foreign, ", ")),
            python_is_foreign
                ? Format("Ray is slow or crashes under Rosetta or qemu. Install a Python built for "
                         "{},\nand Ray in a new environment made from it",
                         machine)
                : "Install Ray again with that Python's own pip:\n"
                  "pip install --force-reinstall --no-cache-dir \"ray[default]\""};
  }
  if (native.empty()) {
    return {"processor", Health::kWarning,
            Format("cannot tell whether {} is for {}", python.name, machine),
            "Name the interpreter itself with --python, and not a script that starts it"};
  }
  return {"processor", Health::kOk, Format("{}, like {}", machine, Join(native, ", "))};
}

}  // namespace heliostat
