#include <dlfcn.h>
#include <unistd.h>

#include "base/os/process.h"

namespace heliostat {

Path ThisProgram() {
  // The loader knows which file holds each address.
  static const char kInThisProgram = 0;
  Dl_info image{};
  CHECK(dladdr(&kInThisProgram, &image) != 0);
  return image.dli_fname;
}

void CloseDescriptorsFrom(int first) {
  // The limit on descriptors can be too high to count up to.
  for (const Path& entry : ListDirectory("/dev/fd")) {
    const int64_t number = ParseInt(entry.filename().native()).value_or(-1);
    if (number >= first) close(static_cast<int>(number));
  }
}

}  // namespace heliostat
