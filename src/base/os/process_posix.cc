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
  // List the open descriptors, because RLIMIT_NOFILE can be too high to loop up to.
  for (const Path& entry : ListDirectory("/dev/fd")) {
    const int64_t number = ParseInt(entry.filename().native()).value_or(-1);
    if (number >= first) close(static_cast<int>(number));
  }
}

}  // namespace heliostat
